"""collsim-bench and libcollsim-mpi on Debian's Open MPI and MPICH, over shared memory."""
import csv
import os
import subprocess

import pytest

from harness import ROOT, collsim, rows
from installed_mpi import Mpi

LOGGP = ["--engine", "loggp", "--model", ROOT / "examples/textbook-loggp.json"]


@pytest.fixture(scope="module")
def openmpi(tmp_path_factory):
    mpi = Mpi("openmpi", tmp_path_factory.mktemp("openmpi"))
    mpi.preloaded = [mpi.shared_object("faulty_mpi.c")]
    return mpi


@pytest.fixture(scope="module")
def mpich(tmp_path_factory):
    return Mpi("mpich", tmp_path_factory.mktemp("mpich"))


@pytest.fixture(params=["openmpi", "mpich"])
def mpi(request):
    return request.getfixturevalue(request.param)


def collectives():
    return sorted({row["collective"] for row in rows("list")})


def test_every_algorithm_is_right_and_sends_what_it_does_in_simulation(mpi):
    measured = mpi.bench(3, *collectives(), "--count", 7, "--root", 1)
    keys = ["collective", "algorithm", "ranks", "count", "bytes", "type", "root", "status",
            "messages", "bytes_sent"]
    simulated = [row for collective in collectives() for row in csv.DictReader(collsim(
        "run", collective, "--ranks", 3, "--count", 7, "--root", 1, "--format", "csv", "--jobs", 1,
        "--ppn", 3, *LOGGP).stdout.splitlines())]
    assert list(measured[0])[:12] == list(simulated[0])[:12]
    assert [[row[key] for key in keys] for row in measured if row["algorithm"] != "default"] == [
        [row[key] for key in keys] for row in simulated]
    own = [(row["collective"], row["status"]) for row in measured if row["algorithm"] == "default"]
    assert own == [(collective, "ok") for collective in collectives()]
    assert {row["engine"] for row in measured} == {"native"}


def test_in_place_on_some_of_the_ranks(mpich):
    measured = mpich.bench(3, *(set(collectives()) - {"barrier", "bcast"}), "--ranks", 2,
                           "--count", 20011, "--type", "short", "--in-place")
    assert {(row["ranks"], row["status"]) for row in measured} == {("2", "ok")}


def test_two_nodes_are_told_apart(mpich):
    """The nodes are {0 2} and {1}: one message each way within, and one each way between."""
    measured = mpich.bench(3, "pingpong", "allreduce", "--algorithm", "smp,knomial", "--size", 8,
                           MPIR_CVAR_NUM_CLIQUES="2")
    assert [(row["algorithm"], row["status"], row["messages"]) for row in measured] == [
        ("between-nodes", "ok", ""), ("within-node", "ok", ""), ("smp", "ok", "4"),
        ("knomial", "ok", "6")]


def test_probes(mpi):
    names = ["pingpong", "exchange", "copy", "reduce_local"]
    measured = mpi.bench(2, *names, "--size", "8,1K")
    assert [(row["collective"], row["ranks"], row["bytes"]) for row in measured] == [
        (name, ranks, size) for name, ranks in zip(names, "2211") for size in ["8", "1024"]]
    assert all(float(row["time_us"]) > 0 for row in measured)


@pytest.mark.parametrize("fault, collective, algorithm, words", [
    ("short-reduce", "allreduce", "recursive_doubling", "element 4 of its output"),
    ("repeated-block", "alltoall", "default", "element 5 of its output"),
    ("spoilt-input", "alltoall", "default", "element 0 of its input")])
def test_a_wrong_result_fails(openmpi, fault, collective, algorithm, words):
    [row] = openmpi.bench(2, collective, "--algorithm", algorithm, "--count", 5, status=1,
                          FAULT=fault)
    assert (row["status"], row["time_us"]) == ("failed", "")
    assert "rank 1 has" in row["note"] and words in row["note"]


def test_time_ends_with_the_last_rank_whatever_its_clock_says(openmpi):
    """Rank 1 sleeps for 30 ms after the barrier, and its clock is an hour ahead."""
    [row] = openmpi.bench(2, "barrier", "--algorithm", "default", FAULT="slow-return,other-clock")
    assert 20e3 < float(row["time_us"]) < 60e6


def test_buffers_beyond_memory_fail(mpich):
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") > 2**37:
        pytest.skip("this machine has the memory")
    [row] = mpich.bench(2, "alltoall", "--algorithm", "linear", "--count", 2**31 - 1, status=3)
    assert (row["status"], row["note"]) == ("failed", "the buffers do not fit in memory")


@pytest.mark.parametrize("arguments, words", [
    ("alreduce --size 8", "did you mean 'allreduce'"),
    ("pinpong", "did you mean 'pingpong'"),
    ("allreduce --algorithm rng --size 8", "did you mean 'ring'"),
    ("allreduce", "either --size or --count"),
    ("allreduce --size 8 --ranks 3", "more than the 2 that were started"),
    ("bcast --size 8 --root 2", "--root 2 is not among 2 ranks"),
    ("bcast --size 8 --in-place", "no such form"),
    ("bcast --sise 8", "did you mean --size")])
def test_bad_usage_is_explained_once(mpich, arguments, words):
    result = mpich.launch(2, mpich.program, *arguments.split(), status=2)
    assert result.stderr.count(words) == 1 and result.stdout == ""


def with_library(mpi, source, *flags):
    name = mpi.program.resolve().name.replace("collsim-bench", "libcollsim-mpi") + ".a"
    return mpi.compile(source, *flags, "-I", ROOT / "sim/native/include",
                       mpi.program.with_name(name))


def test_types_differ_within_a_call_and_between_ranks(mpi):
    """A segment of 20 bytes ends within an element of most of the types."""
    chosen = ["allgather=bruck", "allgather=ring", "alltoall=modified_bruck", "alltoall=pairwise",
              "bcast=pipeline:segment=20", "bcast=scatter_allgather", "gather=binomial",
              "gather=linear_sync:segment=20", "scatter=binomial"]
    program = with_library(mpi, "mixed_calls.c", "-DTHROUGH_THE_LIBRARY")
    assert mpi.launch(3, program, *chosen).stdout.splitlines() == [
        f"{each}: 0 wrong" for each in chosen]
    spoilt = mpi.launch(3, program, chosen[0], SPOIL="1", status=1)
    assert ": 0 wrong" not in spoilt.stdout


def test_a_program_calls_the_library(mpi):
    program = with_library(mpi, "application.c")
    assert mpi.launch(3, program).stdout.splitlines() == [
        "123, 1 2 3, 6 60, overheard 0",
        "collsim_allreduce: unknown allreduce algorithm 'rng'; did you mean 'ring'?",
        "collsim_allreduce: ring needs a commutative operation",
        "collsim_bcast: the root is not among the ranks",
        "collsim_reduce_scatter: a count is negative",
        "collsim_allgather: a block that is sent and one that is received differ in size",
        "accepted"]
    ended = mpi.launch(3, program, "two_proc", status=None)
    assert ended.returncode != 0 and "two_proc needs exactly two ranks" in ended.stderr


def test_machine_uses_every_pair_and_core(mpich):
    """The nodes are {0 2} and {1 3}: two pairs between them, one within, and two cores."""
    measured = mpich.bench(4, "machine", "--size", "1K", MPIR_CVAR_NUM_CLIQUES="2")
    assert [(row["collective"], row["level"], row["pairs"], row["window"], row["cores"])
            for row in measured] == [
        *((name, level, pairs, window, "")
          for name, window in [("pingpong", "1"), ("exchange", "1"), ("stream", "64")]
          for level, pairs in [("network", "1"), ("socket", "1"), ("network", "2")]),
        *((name, "", "", "", cores) for name in ["copy", "reduce_local"] for cores in "12")]
    assert all(float(row["time_us"]) > 0 for row in measured)


def test_more_pairs_than_the_job_has(openmpi):
    result = openmpi.launch(2, openmpi.program, "stream", "--pairs", 2, status=2)
    assert "--pairs 2 is more than the 1" in result.stderr


def test_sockets_are_found_from_the_ranks_cores(openmpi):
    """In a mount namespace of its own, rank 1 sees its cores on another socket than 0 and 2."""
    if subprocess.run(["unshare", "-m", "true"], capture_output=True).returncode:
        pytest.skip("mount namespaces are not allowed")
    script = """echo $((OMPI_COMM_WORLD_RANK % 2)) > socket$$
        for id in /sys/devices/system/cpu/cpu[0-9]*/topology/physical_package_id; do
            mount --bind socket$$ $id
        done
        exec "$0" pingpong --size 8 --repetitions 1"""
    result = openmpi.launch(3, "unshare", "-m", "sh", "-c", script, openmpi.program)
    assert [(row["algorithm"], row["level"]) for row in csv.DictReader(result.stdout.splitlines())
            ] == [("within-node", "socket"), ("across-sockets", "node")]
