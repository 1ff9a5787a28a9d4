"""What the release wrote still opens, and its commands still give the same answers.

New options, keys, notes and warnings are allowed, and new CSV columns at the end.
"""
import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest

from harness import ROOT, collsim, rows

RELEASE = ROOT / "tests" / "release"
# These keys must stay, but their prose and the engine's list of settings may change.
FREE = {"notes", "warnings", "settings"}


def lines(name):
    return [line for line in (RELEASE / name).read_text().splitlines() if line[0] != "#"]


COMMANDS = {name: (pinned, int(status), arguments)
            for name, pinned, status, *arguments in map(str.split, lines("commands.txt"))}
OPTIONS = {command: set(options) for command, *options in map(str.split, lines("options.txt"))}


@pytest.fixture(autouse=True)
def released_files(scratch_folder):
    shutil.copytree(RELEASE, ".", dirs_exist_ok=True)


def assert_keeps_values(old, new, where="result"):
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), where
        for key in old.keys() - FREE:
            assert_keeps_values(old[key], new[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, pair in enumerate(zip(old, new)):
            assert_keeps_values(*pair, f"{where}[{index}]")
    else:
        assert new == (pytest.approx(old, rel=1e-6) if isinstance(old, float) else old), where


def key_paths(value, above=()):
    if isinstance(value, list):
        return {path for each in value for path in key_paths(each, above)}
    if isinstance(value, dict):
        return {above}.union(*(key_paths(each, (*above, key)) for key, each in value.items()))
    return {above}


def cell(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def assert_keeps_output(old, new, form, pinned):
    if form == "csv":
        old, new = (csv.DictReader(io.StringIO(text)) for text in (old, new))
        assert new.fieldnames[:len(old.fieldnames)] == old.fieldnames
        old, new = ([{key: cell(text) for key, text in row.items()} for row in table]
                    for table in (old, new))
    else:
        old, new = json.loads(old), json.loads(new)
    assert not key_paths(old) - key_paths(new)
    if pinned == "all":
        assert_keeps_values(old, new)
    elif pinned != "none":
        assert_keeps_values([{key: row[key] for key in pinned.split(",")} for row in old], new)


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize("name", COMMANDS)
def test_same_answer(name, form):
    pinned, status, arguments = COMMANDS[name]
    if arguments[0] == "audit":  # Its default engine was SMPI, and is flow.
        arguments = [*arguments, "--engine", "smpi"]
    new = collsim(*arguments, "--format", form, status=status).stdout
    assert_keeps_output(Path(f"results/{name}.{form}").read_text(), new, form, pinned)


@pytest.mark.parametrize("form, old, new, pinned", [
    ("csv", "a,b\n1,2.0\n", "a,new,b\n1,0,2.0\n", "none"),
    ("csv", "a,b\n1,2.0\n", "a,b\n1,2.001\n", "all"),
    ("csv", "a,b\n1,2.0\n", "a,b\n1,2.0\n1,2.0\n", "all"),
    ("json", '[{"a": [{"b": 1}]}]', '[{"a": [{"c": 1}]}]', "none"),
    ("json", '[{"a": "ok", "b": 1}]', '[{"a": "failed", "b": 1}]', "a"),
])
def test_a_change_is_noticed(form, old, new, pinned):
    with pytest.raises(AssertionError):
        assert_keeps_output(old, new, form, pinned)


@pytest.mark.parametrize("command", OPTIONS)
def test_options_remain(command):
    found = re.findall(r"^  (?:(-\w), )?(--[\w-]+=?)", collsim(command, "--help").stdout, re.M)
    assert not OPTIONS[command] - {name for names in found for name in names}


def test_algorithms_remain():
    listed = {f"{row['collective']} {row['algorithm']}" for row in rows("list")}
    assert not set(lines("algorithms.txt")) - listed


def test_functions_remain():
    (header,) = (ROOT / "sim").rglob("collsim.h")
    declared = " ".join(header.read_text().split())
    assert not [prototype for prototype in lines("functions.txt") if prototype not in declared]


@pytest.mark.parametrize("table, target", [
    ("table.json", "openmpi-4.1"), ("table.json", "openmpi-6.0"), ("table.json", "c"),
    ("table-nodes.json", "c")])
def test_tables_export(table, target):
    collsim("export", table, "--to", target, "-o", "exported")
    assert Path("exported").read_text().strip()


def test_results_are_drawn():
    results = ["smpi.csv", "loggp-nodes.json", "explain.csv", "traffic.json", "compare.csv",
               "audit.json", "check-fault.json"]
    collsim("report", "table-nodes.json", *(f"results/{name}" for name in results), "-o", "r.html")
    page = Path("r.html").read_text()
    assert all(word in page for word in ("sra_knomial", "silent_bcast", "recursive_doubling"))
