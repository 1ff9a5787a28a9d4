"""`collsim plot` and `collsim report` as commands."""
import base64
import copy
import os
import re
import shlex
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

from drawn import MODEL, TABLE, crossing, plotted_texts, run, save, texts_of
from harness import COLLSIM, ROOT, collsim, refusal, rows


class Page(HTMLParser):
    def __init__(self, *results):
        super().__init__()
        self.tags, self.text = [], ""
        collsim("report", *results, "-o", "report.html")
        self.source = Path("report.html").read_text()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.text += "|" * (tag == "td")

    def handle_data(self, data):
        self.text += data

    def embedded(self, wanted, key):
        return [base64.b64decode(attributes[key].partition(",")[2]).decode()
                for tag, attributes in self.tags
                if tag == wanted and attributes[key].startswith("data:")]


def output(name, *arguments):
    return save(name, collsim(*arguments, *MODEL, "--jobs", 1).stdout)


@pytest.mark.parametrize("name, start", [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"),
                                         ("a.PDF", b"%PDF")])
def test_a_picture_is_the_same_bytes_in_any_environment(name, start):
    collsim("plot", save("run.json", crossing()), "-o", name)
    save("matplotlibrc", "font.size: 30\ntext.usetex: True\n")
    save("json.py", "raise SystemExit(9)")
    collsim("plot", "run.json", "-o", f"again-{name}",
            env={**os.environ, "LC_ALL": "de_DE.UTF-8", "SOURCE_DATE_EPOCH": "5", "PYTHONPATH": ".",
                 "MPLBACKEND": "none-such"})
    assert Path(name).read_bytes().startswith(start)
    assert Path(name).read_bytes() == Path(f"again-{name}").read_bytes()


def test_csv_as_a_spreadsheet_saves_it_draws_as_json_does():
    arguments = ("run", "allreduce", "--algorithm", "ring,rabenseifner", "--ranks", 6, "--size",
                 "1K..8K")
    expected = plotted_texts(output("run.json", *arguments, "--format", "json"))
    assert {"ring", "rabenseifner", "2 KiB"} <= set(expected)
    picture = Path("picture.svg").read_bytes()
    lines = Path(output("run.csv", *arguments, "--format", "csv")).read_text().splitlines()
    saved = ["\ufeffTimes of Monday;;", ""]
    for line in lines:
        parts = line.split('"')
        parts[::2] = [re.sub(r"(\d)\.(\d)", r"\1,\2", plain.replace(",", ";"))
                      for plain in parts[::2]]
        saved.append('"'.join(parts))
    plotted_texts(save("saved.csv", "\r\n".join(saved)))
    assert Path("picture.svg").read_bytes() == picture


def test_names_stay_text():
    names = [r"$\frac{$x", "_hidden", "<script>alert(1)</script>"]
    save("run.json", [run(name, size=size, collective="a&b", platform='"><b>', note="<i>")
                      for name in names for size in (8, 16)])
    page = Page("run.json", "--title", "</title><u>")
    assert set(names) <= set(texts_of(page.embedded("img", "src")[0]))
    assert "</title><u>" in page.text and '"><b>' in page.text and "a&b" in page.text
    assert not {"script", "u", "b"} & {tag for tag, _ in page.tags}


def test_options_choose_what_is_drawn():
    texts = plotted_texts(save("run.json", crossing((4, 5, 6)) + [run(collective="bcast")]),
                          "--kind", "ranks", "--collective", "allreduce", "--ranks", "4..5",
                          "--size", "1K,4K", "--title", "Mine")
    assert {"Mine", "1 KiB", "4 KiB", "4", "5"} <= set(texts) and not {"256 B", "6"} & set(texts)


BROKEN_TABLE = copy.deepcopy(TABLE)
BROKEN_TABLE["rows"][1]["min_ranks"] = 6


@pytest.mark.parametrize("content, options, message", [
    ("", (), "in is empty"), ('[\n{"a": }]', (), "in:2:7: not valid JSON"),
    ("[" * 100000, (), "nested too deeply"), ("some words\nand more\n", (), "--format json or csv"),
    ("algorithm,ranks,bytes,time_us\nring,4,8,1\nring,4,16,fast\n", (), "in:3: column timeus"),
    ("algorithm,ranks,time_us\nring,4,1\n", (), "in:2: bytes is missing"),
    (BROKEN_TABLE, (), "in: row 2: it starts at 6 ranks"),
    ([run()], ("--kind", "mpa"), "map"), ([run()], ("--kind", "traffic"), "run --traffic"),
    ([run()], ("--ranks", "5"), "--ranks: the results have no time"),
    ([run()], ("--size", "big"), "--size"), ([run()], ("--collective", "scan"), "only allreduce"),
    ([run(status="failed", time=None)], (), "no times to draw")], ids=range(13))
def test_bad_input_names_the_cause_and_leaves_the_output(content, options, message):
    save("old.png", "old")
    said = refusal("plot", save("in", content), *options, "-o", "old.png")
    assert message in said and "Traceback" not in said
    assert Path("old.png").read_text() == "old" and sorted(os.listdir()) == ["in", "old.png"]


def test_bad_output_is_refused():
    save("run.svg", [run()])
    assert "-o is missing" in refusal("plot", "run.svg")
    assert ".png or .svg or .pdf" in refusal("plot", "run.svg", "-o", "a.jpg")
    assert ".html" in refusal("report", "run.svg", "-o", "a.png")
    assert "cannot write" in refusal("plot", "run.svg", "-o", "none/a.png")
    assert "overwrite" in refusal("plot", "run.svg", "-o", "./run.svg")
    assert "cannot read none.json" in refusal("plot", "none.json", "-o", "a.png")


def test_it_draws_from_a_pipe_without_the_source_tree_and_leaves_its_own_files_alone():
    shutil.copytree(ROOT / "scripts", "installed/data/scripts",
                    ignore=shutil.ignore_patterns("__pycache__"))
    os.mkdir("installed/data/algorithms")
    shutil.copy(ROOT / "algorithms" / "catalog.def", "installed/data/algorithms")
    shutil.copy(COLLSIM, "installed/collsim")
    before = sorted(Path("installed").rglob("*"))
    subprocess.run(["installed/collsim", "plot", "/dev/stdin", "-o", "map.svg"], check=True,
                   input=Path(save("table.json", TABLE)).read_bytes(), timeout=240)
    assert "5–7" in texts_of(Path("map.svg").read_text())
    assert sorted(Path("installed").rglob("*")) == before


def test_the_report_of_a_table():
    page = Page(save("table.json", TABLE))
    # Losses of 2 and 8. The size off the grid and the steering engine's times do not count.
    assert "takes 4.00× as long as the table's choice" in page.text
    assert "at most 8.00×, at 4 ranks and 8 KiB" in page.text
    assert "|5–7|300 B|recursive_doubling" in page.text
    assert "|platform|a/lab.xml" in page.text and "|collsim/copy-rate|7GBps" in page.text
    assert len(page.embedded("img", "src")) == 3

    (exported,) = rows("export", "table.json", "--to", "openmpi-4.1", "-o", "tuned.rules")
    assert page.embedded("a", "href") == [Path("tuned.rules").read_text()]
    flags = re.search(r"mpirun (.*) \.\.\.", page.text)[1]
    assert shlex.split(flags.replace("$PWD", os.getcwd())) == shlex.split(exported["flags"])

    addresses = [value for _, attributes in page.tags for key, value in attributes.items()
                 if key in ("src", "href")]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert not re.search(r"url\(|@import", page.source)
    assert Page("table.json").source == page.source


def test_the_report_lists_crossovers_failures_and_faults():
    fault = {"kind": "deadlock", "ranks": 3, "count": 1, "message": "0 <waits> for 1",
             "reproduce": "collsim check --ranks 3"}
    checks = [{"collective": "bcast", "algorithm": name, "status": status, "cases": 9,
               "faults": faults} for name, status, faults in (("a", "pass", []),
                                                              ("b", "fail", [fault]))]
    checks[0]["warnings"] = [{**fault, "kind": "wide-receive"}]
    page = Page(save("run.json", crossing() + [run("dbt", status="failed", note="it crashed")]),
                save("check.json", checks))
    for text in ("|4 ranks|1 KiB|4 KiB|recursive_doubling|ring", "|dbt|failed|it crashed|1",
                 "1 of 2", "b: deadlock at 3 ranks and count 1", "0 <waits> for 1",
                 "a: warning of wide-receive"):
        assert text in page.text
    said = collsim("plot", "run.json", "check.json", "-o", "a.svg").stderr
    assert "several kinds" in said and "1 failed case left out" in said


def test_the_report_takes_what_each_command_writes():
    cases = ("--ranks", "4,5", "--size", "8,64K")
    audit = rows("audit", "bcast", "--library", "openmpi-4.1", *cases, *MODEL)
    page = Page(
        save("audit.json", audit),
        output("compare.csv", "compare", "scan", "linear", "recursive_doubling", *cases,
               "--format", "csv"),
        output("run.csv", "run", "gather", "--algorithm", "binomial", "--ranks", 5, "--size", 8,
               "--traffic", "--explain", "--format", "csv"))
    assert f"at most {max(row['loss'] for row in audit):.2f}×" in page.text
    for heading in ("Decisions", "as fast as linear", "Traffic", "Critical paths"):
        assert heading in page.text


def test_the_report_opens_with_what_to_deploy_the_gain_and_the_trust():
    table = copy.deepcopy(TABLE)
    table["source"] |= {"uncertainty_percent": 25, "correction": {"files": ["m.csv"], "times": [
        {**run("recursive_doubling"), "type": "double", "measured_us": 6, "simulated_us": 5}]}}
    table["rows"][0]["rules"][0] |= {"worst_gain": 1.25, "expected_gain": 2}
    bench = run("rabenseifner", size=8192, time=20, engine="native")
    text = Page(save("table.json", table), save("bench.json", [bench])).text
    places = [text.index(part) for part in (
        "What to deploy", "mpirun --mca", "Expected gain", "4.00×", "How far to trust it",
        "1 measurement corrected them", "20% apart", "off by 25%", "1.25× as fast", "Decisions",
        "|8 KiB|rabenseifner|10 µs|20 µs|2.00×")]
    assert places == sorted(places) and "|8 B|recursive_doubling|5 µs|6 µs|1.20×" in text
    assert "both times of 2 calls" in text and "does not describe" not in text

    for row in table["rows"]:
        row["rules"] = [{"min_bytes": 0, "algorithm": "default"}]
    text = Page(save("table.json", table)).text
    assert "Nothing of table.json" in text and "mpirun" not in text


def test_two_tables_share_their_measurements_and_a_wrong_platform_is_called_so():
    table = copy.deepcopy(TABLE)
    table["source"]["correction"] = {"files": ["m.csv"], "times": [
        {**run("recursive_doubling"), "type": "double", "measured_us": 35, "simulated_us": 5}]}
    preload = {key: copy.deepcopy(value) for key, value in table.items() if key != "library"}
    preload["source"]["against"] = {"library": "openmpi-4.1", "geometric_mean": 5, "largest": 9,
                                    "measured_losses": 2}
    preload["timings"] = []
    for row in preload["rows"]:
        row["rules"] = [{"min_bytes": 0, "algorithm": "recursive_doubling"}]
    page = Page(save("table.json", table), save("preload.json", preload))
    for once in ("7.00× apart", "does not describe this machine", "|5 µs|35 µs|7.00×",
                 "At 2 measured calls the default"):
        assert page.text.count(once) == 1
    assert ["preload" in title for title in re.findall('alt="Decision map(.*?)"', page.source)] == [
        False, True]
