"""list, run and compare: their output, and what they say to bad input."""
import csv
import io
import json
import os
import resource
import subprocess
from pathlib import Path

import pytest
from harness import COLLSIM, collsim, refusal, rows, write_cluster


@pytest.fixture
def machine():
    return ["--platform", write_cluster("cluster.xml")]


def test_list_gives_parameters_and_restrictions():
    listed = {row["algorithm"]: row for row in rows("list", "allreduce")}
    assert [each["name"] for each in listed["sra_knomial"]["parameters"]] == ["radix", "final_copy"]
    assert listed["ring"]["restrictions"] == ["a commutative operation"]
    assert "proxy=send|isend" in collsim("list", "BCAST").stdout


def test_every_command_has_help_with_an_example():
    usage = collsim("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = [line.split()[0] for line in usage.splitlines()]
    assert {"list", "run", "compare"} <= set(commands)
    for command in commands:
        assert f"Example:\n  collsim {command}" in collsim(command, "--help").stdout
    assert collsim("--version").stdout.startswith("collsim 1.")


def test_lists_expand_as_documented(machine):
    found = rows("run", "bcast", "--algorithm", "binomial", *machine, "--ranks", "2..3, 5",
                 "--size", "24,1k..4KiB", "--type", "int")
    assert [(row["ranks"], row["bytes"], row["count"]) for row in found] == [
        (ranks, size, size // 4) for ranks in (2, 3, 5) for size in (24, 1024, 2048, 4096)]


def test_traffic_is_sorted_pairs(machine):
    row, = rows("run", "bcast", "--algorithm", "pipeline:segment=16", *machine, "--ranks", 3,
                "--count", 5, "--root", 2, "--traffic")
    assert row["traffic"] == [[0, 1, 3, 40], [2, 0, 3, 40]]


def test_a_restricted_algorithm_is_not_applicable(machine):
    row, = rows("run", "barrier", "--algorithm", "two_proc", *machine, "--ranks", 3)
    assert (row["status"], row["time_us"]) == ("not-applicable", None)


def test_csv_holds_what_json_holds_and_no_formula():
    arguments = ["run", "reduce", "--platform", write_cluster('=a,"b".xml'), "--ranks", 5,
                 "--size", 64]
    table = list(csv.DictReader(io.StringIO(collsim(*arguments, "--format", "csv").stdout)))
    for line, row in zip(table, rows(*arguments), strict=True):
        assert float(line["time_us"]) == row["time_us"]
        assert json.loads(line["settings"]) == row["settings"]
        assert line["platform"] == "'" + row["platform"]


def test_compare_gives_ratios_and_the_crossover(machine):
    found = rows("compare", "allreduce", "recursive_doubling", "ring", *machine, "--ranks", 12,
                 "--size", "16M,8,1K")
    for row in found:
        assert row["ratio"] == pytest.approx(row["candidate_time_us"] / row["baseline_time_us"])
    assert [row["faster"] for row in found] == ["ring", "recursive_doubling", "recursive_doubling"]
    assert [row.get("crossover") for row in found] == [
        "between 1024 and 16777216 bytes", None, None]


def test_max_slowdown_is_a_gate(machine):
    arguments = ["compare", "allreduce", "recursive_doubling", "ring", *machine, "--ranks", 12]
    ratio = rows(*arguments, "--size", 8)[0]["ratio"]
    collsim(*arguments, "--size", 8, "--max-slowdown", 100 * ratio - 99)
    assert "regression" in collsim(*arguments, "--size", "8,16M", "--max-slowdown",
                                   100 * ratio - 101, status=1).stderr
    assert "no case" in refusal("compare", "barrier", "linear", "two_proc", *machine, "--ranks", 3,
                                "--max-slowdown", 5)


@pytest.mark.parametrize("options, cause", [
    ("--algorithm rign", "ring"),
    ("--algorithm sra_knomial:radx=2", "radix"),
    ("--algoritm ring", "did you mean --algorithm"),
    ("--engine smp", "did you mean 'smpi'"),
    ("--ranks 0", "--ranks: 0 is outside"),
    ("--ranks 5..2", "backwards"),
    ("--ranks 2,,3", "empty entry"),
    ("--ranks 1..4000000", "limit"),
    ("--size -8", "not a whole number"),
    ("--size 1e30", "too large"),
    ("--size 64G", "outside the limits"),
    ("--count 3", "either --size or --count"),
    ("--type padded", "only `check`"),
    ("--ppn 0", "--ppn"),
    ("--jobs x", "--jobs"),
    ("--format xml", "unknown format"),
    ("--copy-rate 5", "not a rate"),
    ("--send-overhead 5", "not a time"),
    ("--cfg smpi/nothing:1", "smpi/nothing"),
    ("--cfg smpi/os:fast", "smpi/os"),
    ("--cfg smpi/bw-factor:0:x", "smpi/bw-factor"),
    ("--platform fat-tre-100g", "did you mean 'fat-tree-100g'"),
    ("--platform no/such.xml", "cannot read no/such.xml"),
    ("--platform /dev/zero", "limit"),
    ("--hostfile cluster.xml", "cluster.xml:1:"),
    ("extra", "unexpected argument"),
])
def test_bad_options_name_their_cause(machine, options, cause):
    assert cause in refusal("run", "allreduce", *machine, "--ranks", 4, "--size", 8,
                            *options.split())


@pytest.mark.parametrize("old, new, cause", [
    ("</cluster>", "", "malformed XML"),
    ('bw="12.5GBps"', 'bw="12.5 furlongs"', "line 6"),
    ('speed="1Gf"', "", "speed"),
    ('radical="0-63"', 'radical="0-2000000000"', "limit"),
    ('radical="0-63"', 'radical="9-1"', "cluster.xml:6:"),
    ("</cluster>", '<prop id="collsim/copy-rate" value="fast"/></cluster>', "cluster.xml:6:"),
    ("</cluster>", '<prop id="collsim/copyrate" value="1GBps"/></cluster>', "unknown property"),
])
def test_a_bad_platform_names_the_cause(machine, old, new, cause):
    Path("cluster.xml").write_text(Path("cluster.xml").read_text().replace(old, new))
    assert cause in refusal("run", "barrier", *machine, "--ranks", 2)


@pytest.mark.parametrize("encode", [
    lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    lambda text: text.encode("utf-16"),
    lambda text: ("\n\n" + text).encode(),
    lambda text: text.split("\n", 2)[2].encode(),
])
def test_a_platform_as_editors_save_it(machine, encode):
    arguments = ["run", "barrier", *machine, "--ranks", 5]
    clean = rows(*arguments)
    Path("cluster.xml").write_bytes(encode(Path("cluster.xml").read_text()))
    assert rows(*arguments) == clean


def test_a_hostfile_must_fit_the_platform_and_the_ranks(machine):
    arguments = ["run", "barrier", *machine, "--hostfile", "hosts", "--ranks", 3]
    Path("hosts").write_text("n1:2\n")
    assert "2 slots" in refusal(*arguments)
    Path("hosts").write_text("n1:2\nm7\n")
    assert "'m7'" in refusal(*arguments)


@pytest.mark.parametrize("option, value", [("--model", "none.json"), ("--cfg", "junk:1")])
def test_check_refuses_what_it_would_ignore(option, value):
    assert option in refusal("check", "barrier", "--ranks", 2, option, value)


def test_a_root_must_exist(machine):
    assert "--root 4" in refusal("run", "bcast", *machine, "--ranks", "4,8", "--size", 8,
                                 "--root", 4)


@pytest.mark.parametrize("command", [
    "run bcast --algorithm binomial --platform cluster.xml --ranks 2 --size 8 --trace cluster.xml",
    "fit --platform=cluster.xml -o cluster.xml",
    "tune bcast --platform cluster.xml --ranks 2 --size 8 -o cluster.xml",
    "check bcast --load cluster.xml --junit cluster.xml",
])
def test_an_output_never_replaces_an_input(machine, command):
    assert "overwrite" in refusal(*command.split())


def test_a_write_that_fails_keeps_the_old_file_and_one_that_succeeds_its_mode(machine):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    arguments = ["run", "allreduce", "--algorithm", "ring", *machine, "--ranks", 4, "--size", 64,
                 "--no-cache", "--trace", "trace.json"]
    Path("trace.json").write_text("old")
    Path("trace.json").chmod(0o600)
    assert "cannot write trace.json" in refusal(*arguments, preexec_fn=limit)
    assert sorted(os.listdir()) == ["cluster.xml", "trace.json"]
    assert Path("trace.json").read_text() == "old"
    collsim(*arguments)
    assert Path("trace.json").stat().st_mode & 0o777 == 0o600


def test_a_decimal_comma_locale_changes_nothing(machine):
    if subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"]).returncode:
        pytest.skip("the locales package is not installed")
    german = {**os.environ, "LOCPATH": os.getcwd(), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=german) == b"1,0"
    for engine in "smpi", "loggp":
        arguments = ["run", "reduce", *machine, "--ranks", 3, "--size", "1.5K", "--engine", engine,
                     "--send-overhead", "0.5us", "--no-cache"]
        assert collsim(*arguments, env=german).stdout == collsim(*arguments).stdout


def test_output_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        result = subprocess.run([COLLSIM, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and "No space left" in result.stderr


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([COLLSIM, "list"], stdout=writer, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, b"")
