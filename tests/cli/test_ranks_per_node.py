"""Measurements and tables keep their ranks per node, their placement, and what they never saw."""
import json
from pathlib import Path

import pytest

from drawn import figure, plotted_texts
from harness import collsim, refusal, rows, write_cluster

HEADER = "collective,algorithm,ranks,bytes,time_us"


@pytest.fixture
def machine():
    loopback = 'core="4" loopback_bw="50GBps" loopback_lat="0.1us"'
    return "--platform", write_cluster("p.xml", 8, loopback), "--jobs", 1


def record(name, machine, *options):
    Path(name).write_text(collsim("run", "allreduce", "--algorithm", "ring,rabenseifner", "--ranks",
                                  8, "--size", "64,64K", *machine, *options, "--format",
                                  "csv").stdout)
    return name


def tune(*options):
    result = collsim("tune", *options, "-o", "t.json")
    return json.loads(Path("t.json").read_text()), result


def write(text):
    Path("m.csv").write_text(text)
    return "m.csv"


def test_validate_repeats_each_run_as_it_was_made(machine):
    jobs = [(), ("--ppn", 4), ("--ppn", 4, "--placement", "cyclic"), ("--ppn", 2, "--in-place")]
    files = [record(f"{number}.csv", machine, *job) for number, job in enumerate(jobs)]
    found = rows("validate", *files, *machine)
    assert [row["error_percent"] for row in found] == [0] * 16
    assert len({row["time_us"] for row in found[2::4]}) == 4
    assert [(row["ppn"], row["placement"], row["in_place"]) for row in found[::4]] == [
        (1, "block", False), (4, "block", False), (4, "cyclic", False), (2, "block", True)]
    assert len(rows("validate", *files, *machine, "--select", "placement=cyclic")) == 4


@pytest.mark.parametrize("engine", ["smpi", "loggp"])
def test_one_worker_serves_every_ppn_and_placement(engine):
    """The loopback link that shared nodes are given must not change the other rows."""
    machine = "--platform", write_cluster("bare.xml", 8), "--jobs", 1, "--engine", engine
    jobs = [(), ("--ppn", 4), ("--ppn", 2, "--placement", "cyclic")]
    files = [record(f"{number}.csv", machine, *job) for number, job in enumerate(jobs)]
    counting = """sh -c 'echo >>starts; exec "$@"' sh"""
    found = rows("validate", *files, *machine, "--launcher", counting)
    assert [row["error_percent"] for row in found] == [0] * 12
    assert Path("starts").read_text() == "\n"


def test_an_option_that_contradicts_the_rows_is_warned_of(machine):
    result = collsim("validate", record("4.csv", machine, "--ppn", 4), *machine, "--ppn", 1)
    assert "4 of 4 rows were measured at another ppn" in result.stderr


def test_tune_keeps_to_one_ppn(machine):
    files = record("1.csv", machine), record("4.csv", machine, "--ppn", 4)
    assert "ppn=1; ppn=4" in refusal("tune", *files, "-o", "t.json")
    alone, _ = tune("4.csv")
    assert alone["source"]["settings"] == {"ppn": 4, "placement": "block"}
    for choice in (("--ppn", 4), ("--select", "ppn=4"), ("--select", "ppn!=1")):
        assert tune(*files, *choice)[0]["timings"] == alone["timings"]


@pytest.mark.parametrize("column, first, second, message", [
    ("ppn", "4,8,1,1", "8,8,1,2", "ppn=1; ppn=2"), ("nodes", "8,8,1,8", "8,8,1,2", "ppn=1; ppn=4"),
    ("ppn,placement", "8,8,1,2,block", "8,8,1,2,cyclic", "placement=cyclic"),
    ("in_place", "8,8,1,", "8,8,1,TRUE", "in_place=true"),
    ("in_place", "8,8,1,no", "8,8,1,perhaps", "m.csv:3: in_place must be")])
def test_unlike_rows_are_not_merged(column, first, second, message):
    write(f"{HEADER},{column}\nallreduce,ring,{first}\nallreduce,ring,{second}\n")
    assert message in refusal("tune", "m.csv", "-o", "t.json")


def test_ranks_that_fit_one_node_suit_any_higher_ppn():
    table, _ = tune(write(f"{HEADER},ppn\nbcast,binomial,2,8,1,2\nbcast,binomial,8,8,3,4\n"))
    assert table["source"]["settings"]["ppn"] == 4


def test_a_table_warns_at_another_ppn(machine):
    tune(write(f"{HEADER},ppn\nallreduce,ring,8,64,1,4\n"))
    case = ("allreduce", "--ranks", 8, "--size", 64)
    run = ("run", *case, "--algorithm", "table:t.json", *machine)
    for command in ((*run, "--ppn", 1), (*run, "--ppn", 4, "--placement", "cyclic"),
                    ("select", "t.json", *case, "--ppn", 2),
                    ("export", "t.json", "--to", "c", "-o", "t.c")):
        assert "was tuned at 4 ranks a node" in collsim(*command).stderr
    for command in ((*run, "--ppn", 4), ("select", "t.json", *case, "--ppn", 4)):
        assert "tuned at" not in collsim(*command).stderr


def test_rules_beyond_the_measurements_are_marked():
    table, result = tune(write(f"{HEADER}\nbcast,binomial,4,1024,1\nbcast,binomial,8,1024,1\n"
                               "scan,linear,4,8,1\nscan,linear,4,65536,1\n"))
    marks = {(row["collective"], row["min_ranks"]): row["rules"][0]["evidence"]["unmeasured"]
             for row in table["rows"]}
    assert marks["bcast", 4] == "below 1K, above 1K" and marks["bcast", 5] == "at these ranks"
    assert marks["scan", 4] == "above 64K"
    assert "below 1K, above 1K" in result.stdout and "are extrapolated" in result.stderr
    chosen = rows("select", "t.json", "bcast", "--ranks", "4,6", "--size", "8,1K,64K")
    assert [row["extrapolated"] for row in chosen] == [True, False, True, True, True, True]
    assert "are extrapolated" in collsim("export", "t.json", "--to", "c", "-o", "t.c").stderr
    assert "reaches beyond the measurements" in plotted_texts("t.json")


def test_plot_shows_the_measured_times():
    drawn = figure([{"collective": "bcast", "algorithm": "chain", "ranks": 4, "bytes": size,
                     "measured_us": measured, "time_us": time, "status": "ok", "ppn": ppn}
                    for ppn in (1, 2) for size, measured, time in ((8, 3, 2), (64, 9, 5))])
    assert len(drawn.axes) == 2
    curves = {line.get_label(): list(line.get_ydata()) for line in drawn.axes[0].get_lines()}
    assert (curves["chain"], curves["chain, measured"]) == ([2, 5], [3, 9])


def test_plot_reads_the_csv_of_validate(machine):
    files = record("1.csv", machine), record("4.csv", machine, "--ppn", 4)
    texts = plotted_texts(write(collsim("validate", *files, *machine, "--format", "csv").stdout))
    assert {"ring", "ring, measured", "1 per node", "4 per node"} <= set(texts)
