"""The flow engine and --samples in the commands besides `run`, which is their yardstick here."""
import csv
import json
from pathlib import Path

import pytest
from harness import collsim, refusal, rows, write_cluster

NOISY = ("--platform", "cluster.xml", "--noise", 20, "--skew", "3us", "--samples", 5)
STATISTICS = ("time_us", "mean_time_us", "min_us", "q1_us", "q3_us", "max_us")


@pytest.fixture(autouse=True)
def cluster(scratch_folder):
    write_cluster("cluster.xml", 8)


def statistics(row, prefix="", keys=STATISTICS):
    return [row[prefix + key] for key in keys]


def run(algorithm, ranks, size):
    return rows("run", "allreduce", "--algorithm", algorithm, "--ranks", ranks, "--size", size,
                *NOISY)[0]


def test_compare_has_the_statistics_of_both_sides():
    (row,) = rows("compare", "allreduce", "ring", "rabenseifner", "--ranks", 6, "--size", "8K",
                  *NOISY)
    assert statistics(row, "baseline_") == statistics(run("ring", 6, "8K"))
    assert statistics(row, "candidate_") == statistics(run("rabenseifner", 6, "8K"))


def test_audit_has_those_of_the_choice_and_of_the_best():
    (row,) = rows("audit", "allreduce", "--library", "openmpi-4.1", "--ranks", 6, "--size", "256K",
                  *NOISY)
    assert (row["engine"], row["nodes"], row["ppn"]) == ("flow", 6, 1)
    assert statistics(row) == statistics(run(row["algorithm"], 6, "256K"))
    assert statistics(row, "best_") == statistics(run(row["best_algorithm"], 6, "256K"))


def test_a_search_on_flow_does_not_say_that_the_platforms_noise_is_left_out():
    write_cluster("noisy.xml", 8, properties={"collsim/noise": 5})
    case = ("audit", "bcast", "--library", "openmpi-4.1", "--ranks", 4, "--size", 8, "--platform",
            "noisy.xml")
    assert "leaves out" in collsim(*case, "--engine", "smpi").stderr
    assert "leaves out" not in collsim(*case).stderr  # searches run on flow unless told otherwise
    assert "leaves out" not in collsim(*case, "--engine", "flow").stderr


def test_tune_decides_on_the_median():
    rules = rows("tune", "allreduce", "--algorithm", "ring,recursive_doubling", "--ranks", 6,
                 "--size", "8..1M", *NOISY, "-o", "table.json")
    assert [rule["algorithm"] for rule in rules] == ["recursive_doubling", "ring"]
    keys = [key for key in STATISTICS if key != "mean_time_us"]
    for rule in rules:
        assert rule["engine"] == "flow" and rule["confirmed"]
        assert statistics(rule, keys=keys) == statistics(
            run(rule["algorithm"], 6, rule["sampled_bytes"]), keys=keys)
    source = json.loads(Path("table.json").read_text())["source"]
    assert source["settings"]["samples"] == 5 and source["work"]["smpi_runs"] == 0
    collsim("export", "table.json", "--to", "c", "-o", "table.c")


def test_validate_and_tune_read_what_run_wrote():
    """With skew the mean differs from the time, so the wrong column would show."""
    collsim("run", "allreduce", "--algorithm", "ring,rabenseifner", "--nodes", 3, "--ppn", "1,2",
            "--size", "8,1M", *NOISY, "-o", "times.csv")
    written = list(csv.DictReader(Path("times.csv").read_text().splitlines()))
    assert list(written[0])[-9:] == ["settings", "nodes", "ppn", "mean_time_us", "samples",
                                     *STATISTICS[2:]]
    validated = rows("validate", "times.csv", *NOISY)
    assert {(row["error_percent"], row["nodes"], row["engine"]) for row in validated} == {
        (0, 3, "flow")}
    assert sorted(map(statistics, validated)) == sorted(
        list(map(float, statistics(row))) for row in written)
    assert validated[0]["settings"]["collsim/noise"] == "20"
    with open("sorted.csv", "w") as file:
        writer = csv.DictWriter(file, sorted(written[0]))
        writer.writeheader()
        writer.writerows(written)
    assert rows("validate", "sorted.csv", *NOISY) == validated
    rules = rows("tune", "--measured", "times.csv", "--ppn", 2, "-o", "table.json")
    assert {rule["time_us"] for rule in rules} <= {
        float(row["time_us"]) for row in written if row["ppn"] == "2"}
    assert "drop --noise" in refusal("tune", "--measured", "times.csv", "--noise", 5, "-o", "t")
