"""allgatherv, alltoallv, gatherv and scatterv: checking, timing and deciding."""
import json
from pathlib import Path

import pytest

from harness import ROOT, collsim, refusal, rows

LOGGP = ["--engine", "loggp", "--model", ROOT / "examples/textbook-loggp.json"]
FAULTY = ROOT / "tests/faults/v_collectives.c"
FAULTS = {
    "gatherv": {"ignores_displs": "wrong-result", "copies_the_span": "out-of-bounds",
                "reads_counts_anywhere": "crash", "root_skips_empty": "deadlock"},
    "scatterv": {"equal_counts_taken_as_plain": "wrong-result", "root_skips_empty": "deadlock"},
    "allgatherv": {"equal_counts_taken_as_plain": "wrong-result",
                   "trusts_roots_displs": "wrong-result", "leaves_if_own_is_empty": "deadlock"},
    "alltoallv": {"scratch_by_own_count": "out-of-bounds", "assumes_symmetry": "truncation",
                  "swaps_displs": "wrong-result"}}
MATRIX = [[0, 8, 1024], [16, 64, 0], [32, 2048, 8]]


def check(collective, names, *more):
    return rows("check", collective, "--load", FAULTY, "--algorithm",
                ",".join(f"{collective}_{name}" for name in names), *more, status=1)


@pytest.mark.parametrize("collective", FAULTS)
def test_faults_are_found(collective):
    faults = FAULTS[collective]
    repaired, *faulty = check(collective, ["repaired", *faults], "--ranks", "1..4", "--count", 4)
    assert repaired["status"] == "pass"
    for kind, row in zip(faults.values(), faulty):
        assert kind in {fault["kind"] for fault in row["faults"]}, row["algorithm"]


def test_real_data_shows_a_written_gap():
    repaired, faulty = check("gatherv", ["repaired", "copies_the_span"], "--engine", "smpi",
                             "--ranks", 2, "--count", 1, "--root", 0, "--type", "int",
                             "--in-place", "no", "--blocks", "gaps", "--ppn", 1)
    assert repaired["status"] == "pass"
    assert "gap between its blocks" in faulty["faults"][0]["message"]


def traffic(collective, text, *more):
    Path("sizes.csv").write_text(text, newline="")
    return [{(source, destination): size for source, destination, _, size in row["traffic"]}
            for row in rows("run", collective, "--blocks", "sizes.csv", "--traffic", *LOGGP, *more)
            if row["status"] == "ok"]


def lines(separator, table, end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in table)


@pytest.mark.parametrize("text", [
    lines(",", MATRIX), "\ufeffHalo, 3 ranks\r\n\r\n" + lines(";", MATRIX, "\r\n"),
    lines("  ", MATRIX).replace("1024", "1K"),
    ",0,1,2\n" + lines(",", [[rank, *row] for rank, row in enumerate(MATRIX)]),
    "0\t1\t2\n" + lines("\t", MATRIX),
    "Source,Destination,Bytes\n" + lines(",", [
        [source, destination, size] for source, row in enumerate(MATRIX)
        for destination, size in enumerate(row) if size])])
def test_every_alltoallv_sends_the_matrix(text):
    due = {(0, 1): 8, (0, 2): 1024, (1, 0): 16, (2, 0): 32, (2, 1): 2048}
    assert traffic("alltoallv", text) == [due] * 5


@pytest.mark.parametrize("text", ["8,0,24\n", "8\n0\n24", "bytes\n8\n0\n24\n", "8,\n0,\n24,\n",
                                  "rank;bytes\n0;8\n1;0\n2;24\n",
                                  "Bytes,Host,Rank\n2.4e1,b,2\n8,a,0\n"])
def test_a_size_for_each_rank(text):
    assert traffic("gatherv", text, "--root", 1) == [{(0, 1): 8, (2, 1): 24}] * 3
    assert traffic("allgatherv", text, "--algorithm", "ring") == [
        {(0, 1): 32, (1, 2): 8, (2, 0): 24}]


@pytest.mark.parametrize("text, cause", [
    ("n/a\n8\n8\n", "sizes.csv:1"), ("about 8\n8\n8\n", "sizes.csv:1"),
    ("8\nNaN\n8\n", "sizes.csv:2"), ("rank,bytes\n0,\n1,\n", "sizes.csv:2"),
    ("rank\n0\n1\n", "sizes.csv"), ("rank,bytes\n0,8\n0,16\n", "has a size already"),
    ("rank,bytes\n1,8\n2,8\n", "ranks count from 0")])
def test_a_bad_size_is_not_skipped(text, cause):
    Path("sizes.csv").write_text(text)
    assert cause in refusal("run", "gatherv", "--blocks", "sizes.csv", *LOGGP)


def test_a_file_goes_with_whole_nodes():
    assert traffic("gatherv", "8,16,0,32", "--algorithm", "linear_nb", "--nodes", 2,
                   "--ppn", 2) == [{(1, 0): 16, (3, 0): 32}]
    assert "sizes of 4 ranks, not of 6" in refusal("run", "gatherv", "--blocks", "sizes.csv",
                                                   "--nodes", 3, "--ppn", 2, *LOGGP)


def test_compare_names_the_blocks_and_a_profile_takes_none():
    [row] = rows("compare", "gatherv", "basic_linear", "linear_nb", "--ranks", 5, "--size", 8,
                 "--blocks", "sparse", *LOGGP)
    assert row["blocks"] == "sparse"
    assert "--blocks does not go with a profile" in refusal(
        "compare", "default:openmpi-4.1", "default:mpich-4.0", "--profile",
        ROOT / "examples/profile.txt", "--blocks", "sparse", *LOGGP)


@pytest.mark.parametrize("text, more, cause", [
    ("8,8,8\n8,8,8\n", [], "2 rows of 3 sizes"), ("8,8\n8,-8\n", [], "sizes.csv:2"),
    ("NaN,8\n8,8\n", [], "sizes.csv:1"),
    ("-8,8\n8,8\n8,8\n", [], "sizes.csv:1"), ("8,16\n8,8\n", ["--in-place"], "ranks 0 and 1"),
    ("8,8\n8,8\n", ["--ranks", 3], "sizes of 2 ranks"), ("8,8\n8,8\n", ["--size", 8], "leave out")])
def test_bad_matrices_are_refused(text, more, cause):
    Path("sizes.csv").write_text(text)
    assert cause in refusal("run", "alltoallv", "--blocks", "sizes.csv", *LOGGP, *more)


@pytest.mark.parametrize("collective, library, more, runs", [
    ("allgatherv", "openmpi-4.1", ["--ranks", 32, "--size", "8K"], "ring"),
    # Two blocks in five are full, so the mean is below 8K.
    ("allgatherv", "openmpi-4.1", ["--ranks", 32, "--size", "8K", "--blocks", "sparse"], "bruck"),
    ("allgatherv", "mpich-4.0", ["--ranks", 5, "--size", "16K"], "pipelined_ring"),
    ("alltoallv", "openmpi-5.0", ["--ranks", 4, "--size", 8], "basic_linear"),
    ("alltoallv", "openmpi-5.0", ["--ranks", 4, "--size", 8, "--in-place"], "basic_inplace"),
    ("alltoallv", "mpich-4.0", ["--ranks", 4, "--size", 8, "--in-place"], "sendrecv_replace"),
    ("gatherv", "mpich-4.0", ["--ranks", 32, "--size", 8], "linear_sync"),
    ("gatherv", "mpich-4.3", ["--ranks", 32, "--size", 8], "linear_nb")])
def test_library_defaults(collective, library, more, runs):
    [row] = rows("run", collective, "--algorithm", f"default:{library}", *more, *LOGGP)
    assert (row["chosen"], row["status"]) == (runs, "ok")


def write_table(collective, rules_by_element):
    Path("table.json").write_text(json.dumps({
        "format": "collsim-table", "format_version": 2,
        "rows": [{"collective": collective, "element_bytes": size, "min_ranks": 2, "max_ranks": 8,
                  "rules": [{"min_bytes": start, "algorithm": name} for start, name in rules]}
                 for size, rules in rules_by_element.items()]}))


def test_a_table_goes_only_by_what_all_ranks_know():
    write_table("alltoallv", {8: [(0, "pairwise"), (1024, "scattered")]})
    assert "each other's sizes" in refusal("select", "table.json", "alltoallv", "--ranks", 4,
                                           "--size", 8)
    write_table("allgatherv", {1: [(0, "bruck"), (1024, "ring")], 8: [(0, "sparbit")]})
    for blocks, due in ("equal", "ring"), ("sparse", "bruck"):
        [row] = rows("select", "table.json", "allgatherv", "--ranks", 4, "--size", "1K",
                     "--blocks", blocks)
        assert row["algorithm"] == due


def test_tuning_gives_all_sizes_one_rule():
    collsim("tune", "alltoallv", "gatherv", "--ranks", "4,8", "--size", "8..1M", *LOGGP,
            "--output", "table.json")
    tuned = json.loads(Path("table.json").read_text())["rows"]
    assert {(row["collective"], len(row["rules"])) for row in tuned} == {
        ("alltoallv", 1), ("gatherv", 1)}


def test_a_table_tuned_on_a_distribution_runs_its_rules_and_plans_no_equal_blocks():
    where = ["--ranks", 5, "--blocks", "sparse", *LOGGP]
    collsim("tune", "allgatherv", *where, "--size", "8..1M", "--uncertainty", 0, "--tolerance", 0,
            "--default-parameters", "--exhaustive", "-o", "table.json")
    timed = [row for row in rows("run", "allgatherv", "--algorithm", "table:table.json,all", *where,
                                 "--size", "8..1M") if row["status"] == "ok"]
    for row in timed:
        if "chosen" in row:
            best = min(other["time_us"] for other in timed if other["bytes"] == row["bytes"])
            assert row["time_us"] == pytest.approx(best, rel=0.01), row
    assert len({row["chosen"] for row in timed if "chosen" in row}) > 1
    assert "equal blocks" in refusal("confirm", "table.json", "-o", "plan.csv")
