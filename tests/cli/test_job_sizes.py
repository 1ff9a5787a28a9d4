"""--nodes, a list of --ppn, and the keys that report them."""
from pathlib import Path

import pytest
from harness import collsim, refusal, rows, write_cluster

CASE = ("allreduce", "--size", "4K", "--platform", "cluster.xml")
RUN = ("run", *CASE, "--algorithm", "ring")


@pytest.fixture(autouse=True)
def cluster(scratch_folder):
    write_cluster("cluster.xml", 8)


def shapes(*arguments):
    return [(row["ranks"], row["nodes"], row["ppn"]) for row in rows(*arguments)]


@pytest.mark.parametrize("engine", ["smpi", "flow", "loggp"])
def test_a_sweep_is_its_cases_one_by_one(engine):
    case = ("run", *CASE, "--algorithm", "ring,default:mpich-4.0", "--engine", engine)
    swept = rows(*case, "--nodes", "2,3", "--ppn", "1,4")
    alone = [row for ranks, ppn in (("2,3", 1), ("8,12", 4))
             for row in rows(*case, "--ranks", ranks, "--ppn", ppn)]
    assert [row["nodes"] for row in swept] == [2, 2, 3, 3] * 2
    assert [row["settings"]["ppn"] for row in swept] == [1] * 4 + [4] * 4
    for row in swept + alone:
        del row["settings"]
    assert swept == alone


def test_a_last_node_counts_though_it_is_not_full():
    assert shapes(*RUN, "--ranks", 5, "--ppn", "2..3", "--ppn", 8) == [
        (5, 3, 2), (5, 2, 3), (5, 1, 8)]


def test_whole_nodes_of_a_hostfile_have_their_own_slots():
    Path("hosts").write_text("n4 slots=3\nn1 slots=1\nn2 slots=2\n")
    listed = (*RUN, "--hostfile", "hosts")
    assert shapes(*listed, "--nodes", "1..3") == [(3, 1, 3), (4, 2, 3), (6, 3, 3)]
    assert "the hostfile has 3" in refusal(*listed, "--nodes", 4)
    assert "later hosts" in refusal(*listed, "--nodes", 2, "--placement", "cyclic")
    assert "takes one --ppn" in refusal(*listed, "--nodes", 2, "--ppn", "1,2")


def test_a_table_shows_nodes_only_where_they_are_swept():
    def header(*arguments):
        return collsim(*RUN, *arguments).stdout.split()[:4]

    assert header("--ranks", 4, "--ppn", 2) == ["algorithm", "ranks", "bytes", "time_us"]
    assert header("--ranks", 4, "--ppn", "1,2") == ["algorithm", "ranks", "nodes", "ppn"]


def test_crossovers_stay_within_one_ppn():
    case = ("compare", "allreduce", "recursive_doubling", "ring", "--platform", "cluster.xml",
            "--engine", "flow", "--ranks", 8, "--size", "1K..1M")
    alone = [row.get("crossover") for ppn in (1, 8) for row in rows(*case, "--ppn", ppn)]
    assert any(alone) and [row.get("crossover") for row in rows(*case, "--ppn", "1,8")] == alone


@pytest.mark.parametrize("arguments, cause", [
    (("--nodes", 2, "--ranks", 2), "--ranks or --nodes, not both"), ((), "--ranks is missing"),
    (("--nodes", 0), "--nodes: "), (("--nodes", 2, "--ppn", "2,x"), "--ppn: "),
    (("--nodes", 9, "--ppn", 2), "too few hosts"),
    (("--nodes", 70000, "--ppn", 70000), "4900000000 ranks, above the limit"),
    (("--nodes", "1..999", "--ppn", "1..999"), "998001 cases")])
def test_bad_sizes_are_refused(arguments, cause):
    assert cause in refusal(*RUN, *arguments)
