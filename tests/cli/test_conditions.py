"""A machine that is not ideal, against times worked out by hand and against known distributions."""
import json
import math
from pathlib import Path

import pytest
from harness import collsim, refusal, rows, write_cluster

FREE = ("--send-overhead", "0", "--receive-overhead", "0")
MEGABYTE = 1_000_000
# Microseconds for one megabyte and its envelope on a link of write_cluster().
TRANSFER = (MEGABYTE + 16) / 12500
MESSAGE = ("run", "bcast", "--algorithm", "basic_linear", "--ranks", 2, *FREE)
RING = ("run", "allreduce", "--algorithm", "ring", "--ranks", 7, "--size", "64K")
SPREAD = ("min_us", "q1_us", "time_us", "q3_us", "max_us")

BCAST = """#include <mpi.h>
#include <stdlib.h>
int own(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    %s
    return MPI_SUCCESS;
}
"""


@pytest.fixture
def cluster():
    return "--platform", write_cluster("cluster.xml")


def shaped(topology, parameters, hosts):
    return "--platform", write_cluster(
        "shaped.xml", hosts, f'topology="{topology}" topo_parameters="{parameters}"')


def own_code(body):
    Path("own.c").write_text(BCAST % body)
    return "run", "bcast", "--load", "own.c", "--algorithm", "own", *FREE


def only(*arguments):
    (row,) = rows(*arguments)
    return row


def time_of(*arguments):
    return only(*arguments)["time_us"]


def test_the_seed_alone_decides_the_bytes(cluster):
    def output(*more):
        return collsim("run", "allreduce", "--algorithm", "ring,rabenseifner", "--ranks", "5,8",
                       "--size", "8,1M", *cluster, "--skew", "5us", "--noise", 10, "--allocation",
                       "scattered", "--samples", 5, "--explain", "--format", "csv", *more).stdout

    first = output("--seed", 1, "--jobs", 1, "--no-cache")
    assert output("--seed", 1, "--jobs", 3) == first
    assert output("--seed", 1, "--launcher", "env", "--no-cache") == first
    assert output("--seed", 1) == first  # from the cache


@pytest.mark.parametrize("condition", [("--skew", "5us"), ("--noise", 5)])
def test_another_seed_gives_other_times(cluster, condition):
    assert len({time_of(*RING, *cluster, *condition, "--seed", seed) for seed in range(3)}) == 3


def test_skew_on_a_barrier_of_two_is_the_gap_between_two_even_draws(cluster):
    """The gap has the quantiles 1 - sqrt(1 - p). The later rank hardly waits."""
    row = only("run", "barrier", "--algorithm", "recursive_doubling", "--ranks", 2, *cluster,
               "--skew", "1s", "--samples", 1001)
    assert [row[key] / 1e6 for key in SPREAD[:4]] == pytest.approx(
        [1 - math.sqrt(1 - p) for p in (0, 0.25, 0.5, 0.75)], abs=0.045)
    assert 0.9e6 < row["max_us"] < 1e6 + 2
    assert row["mean_time_us"] == pytest.approx(row["time_us"] / 2, abs=2)


def test_in_a_large_barrier_the_mean_rank_waits_for_half_the_skew():
    row = only("run", "barrier", "--algorithm", "recursive_doubling", "--ranks", 1024, "--skew",
               "1s", "--platform", write_cluster("large.xml", 1024))
    assert 0.99e6 < row["time_us"] < 1e6 + 20
    assert row["mean_time_us"] == pytest.approx(0.5e6, abs=4 * 1e6 / math.sqrt(12 * 1024))


STEPS = 4000
CHAIN = f"""for (int i = 0; i < {STEPS}; i++)
        if (i % 2 == rank) MPI_Send(buffer, count, type, 1 - rank, 0, comm);
        else MPI_Recv(buffer, count, type, 1 - rank, 0, comm, MPI_STATUS_IGNORE);"""
SUMS = f"""double *other = malloc(8 * count);
    for (int i = 0; i < {STEPS}; i++) MPI_Reduce_local(buffer, other, count, type, MPI_SUM);
    free(other);"""


@pytest.mark.parametrize("body, ranks, step", [
    (CHAIN, 2, 1 + TRANSFER), (SUMS, 1, MEGABYTE / 5000)], ids=["messages", "reductions"])
def test_noise_adds_its_mean_to_a_long_chain(cluster, body, ranks, step):
    case = (*own_code(body), *cluster, "--ranks", ranks, "--size", MEGABYTE)
    assert time_of(*case, "--noise", 0) == pytest.approx(STEPS * step)
    # An exponential delay's deviation is its mean.
    assert time_of(*case, "--noise", "20%") / (STEPS * step) - 1 == pytest.approx(
        0.2, rel=4 / math.sqrt(STEPS))


def test_the_delay_of_one_message_is_exponential(cluster):
    row = only(*MESSAGE, *cluster, "--size", MEGABYTE, "--noise", 50, "--samples", 2001)
    delays = [(row[key] / (1 + TRANSFER) - 1) / 0.5 for key in SPREAD]
    assert 0 <= delays[0] < 0.01 and delays[4] > 5
    assert delays[1:4] == pytest.approx([-math.log(1 - p) for p in (0.25, 0.5, 0.75)], rel=0.15)


def test_scattered_nodes_meet_across_the_tree():
    """Two of 16 hosts share one of the two leaves 7 times in 15. Each link adds 0.5 us."""
    case = (*MESSAGE, *shaped("FAT_TREE", "2;8,2;1,2;1,1", 16), "--size", 8)
    near, far = 1 + 24 / 12500, 2 + 24 / 12500
    assert time_of(*case, "--allocation", "compact") == pytest.approx(near)
    row = only(*case, "--allocation", "scattered", "--samples", 201)
    assert [row[key] for key in ("min_us", "q1_us", "q3_us", "max_us")] == pytest.approx(
        [near, near, far, far])


def test_a_job_on_every_host_says_that_it_cannot_be_scattered(cluster):
    case = (*RING, *cluster, "--allocation", "scattered", "--hostfile")
    assert "cannot be scattered" in only(*case, "n[1-7]")["note"]
    assert "note" not in only(*case, "n[1-8]")


@pytest.mark.parametrize("degraded, slowdown", [
    (["c_link_1:4"], 4), (["c_link_1:0.25"], 4), (["c_link_0_UP:3"], 3), (["n1:5"], 5),
    (["n0:2", "n1:3"], 3), (["n0:3", "c_link_1:2"], 3)])
def test_a_message_goes_at_the_pace_of_its_most_degraded_part(cluster, degraded, slowdown):
    row = only(*MESSAGE, *cluster, "--size", MEGABYTE, *(f"--degrade={each}" for each in degraded))
    assert row["time_us"] == pytest.approx(1 + slowdown * TRANSFER)
    assert row["settings"]["collsim/degrade"] == ",".join(degraded) and "note" not in row


@pytest.mark.parametrize("name", ["c_link_0_DOWN", "c_link_9", "n9"])
def test_a_degraded_part_off_the_way_changes_nothing_and_the_run_says_so(cluster, name):
    row = only(*MESSAGE, *cluster, "--size", MEGABYTE, "--degrade", f"{name}:4")
    assert row["time_us"] == pytest.approx(1 + TRANSFER)
    assert "no degraded host or link" in row["note"]


def test_a_degraded_host_reduces_slowly(cluster):
    assert time_of(*own_code(SUMS), *cluster, "--ranks", 1, "--size", MEGABYTE, "--degrade",
                   "n0:3") == pytest.approx(3 * STEPS * MEGABYTE / 5000)


def transfers_needed(platform, pairs):
    """For all pairs at once, with static and with adaptive routing, in times of one alone."""
    body = "".join(
        f"if (rank == {source}) MPI_Send(buffer, count, type, {target}, 0, comm);\n"
        f"if (rank == {target}) MPI_Irecv(buffer, count, type, {source}, 0, comm, &posted[n++]);\n"
        for source, target in pairs)
    case = (*own_code(f"MPI_Request posted[9]; int n = 0;\n{body}"
                      "MPI_Waitall(n, posted, MPI_STATUSES_IGNORE);"),
            *platform, "--ranks", 1 + max(map(max, pairs)), "--size", 100 * MEGABYTE)
    return [time_of(*case, "--routing", routing) / (100 * TRANSFER)
            for routing in ("static", "adaptive")]


@pytest.mark.parametrize("shape, pairs, static, adaptive", [
    # The static spine is the destination modulo the number of spines.
    (("FAT_TREE", "2;4,4;1,4;1,1", 16), [(0, 4), (1, 8), (2, 12)], 3, 1),
    (("FAT_TREE", "2;4,4;1,2;1,1", 16), [(0, 4), (1, 6), (2, 8), (3, 10)], 4, 2),
    # No route avoids the destination's own link.
    (("FAT_TREE", "2;4,4;1,4;1,1", 16), [(0, 4), (1, 4)], 2, 2),
    # Both turn at host 1, unless one takes its dimensions in the other order.
    (("TORUS", "5,5", 25), [(0, 6), (2, 6)], 2, 1),
    # Along one dimension there is a single shortest route.
    (("TORUS", "5,5", 25), [(0, 2), (1, 2)], 2, 2)])
def test_adaptive_routing_undoes_the_collisions_that_can_be(shape, pairs, static, adaptive):
    assert transfers_needed(shaped(*shape), pairs) == pytest.approx([static, adaptive], rel=0.002)


def test_a_dragonfly_takes_detours_through_other_groups():
    """Eight hosts send to the next group. One link goes there, and three leave their own."""
    static, adaptive = transfers_needed(shaped("DRAGONFLY", "4,1;1,1;4,8;2", 32),
                                        [(host, host + 8) for host in range(8)])
    assert static == pytest.approx(8, rel=0.002)
    assert 8 / 3 <= adaptive < 4.01


def test_a_crossbar_says_that_it_cannot_adapt(cluster):
    assert "routing stays static" in collsim(*RING, *cluster, "--routing", "adaptive").stderr


def test_the_median_of_few_samples_is_one_of_them(cluster):
    case = (*RING, *cluster, "--noise", 30)
    first, two, three = only(*case), only(*case, "--samples", 2), only(*case, "--samples", 3)
    assert "min_us" not in first and first["time_us"] in (two["min_us"], two["max_us"])
    assert two["time_us"] == two["min_us"] < two["max_us"]
    assert three["min_us"] < three["time_us"] < three["max_us"]
    assert {two["min_us"], two["max_us"]} < {three[key] for key in SPREAD}
    assert three["samples"] == three["settings"]["samples"] == 3


def test_the_median_sample_is_the_one_explained_and_traced(cluster):
    case = (*RING, *cluster, "--noise", 30, "--skew", "9us", "--samples", 9)
    plain, row = only(*case), only(*case, "--explain", "--traffic", "--trace", "trace.json")
    assert plain.items() <= row.items() and row["links"] and len(row["traffic"]) == 7
    assert sum(row[f"{part}_us"] for part in (
        "latency", "overhead", "bandwidth", "reduction", "copy", "waiting")) == pytest.approx(
            row["time_us"])
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    assert max(event["ts"] + event["dur"] for event in events if "dur" in event) == pytest.approx(
        row["time_us"], abs=0.002)


def test_samples_of_an_ideal_machine_run_once_and_say_so(cluster):
    assert "nothing is random" in collsim(*RING, *cluster, "--samples", 9).stderr
    assert "--seed has no effect" in collsim(*RING, *cluster, "--seed", 9, "--noise", 0).stderr
    row = only(*RING, *cluster, "--samples", 9)
    assert row["samples"] == 1 and len({row[key] for key in SPREAD}) == 1


def test_a_platform_may_carry_its_noise():
    noisy = ("--platform", write_cluster("noisy.xml", properties={"collsim/noise": 10}))
    result = collsim(*RING, *noisy, "--samples", 5, "--format", "json")
    (row,) = json.loads(result.stdout)
    assert row["min_us"] < row["max_us"] and "nothing is random" not in result.stderr
    assert time_of(*RING, *noisy, "--noise", 0) == time_of(
        *RING, "--platform", write_cluster("quiet.xml"), "--engine", "flow")


def test_one_failing_sample_fails_its_case(cluster):
    """The last rank's message comes first in one sample of eight."""
    case = (*own_code("""if (rank) return MPI_Send(buffer, 0, type, 0, 0, comm);
    MPI_Status got[8];
    for (int i = 0; i < 8; i++) MPI_Recv(buffer, 0, type, MPI_ANY_SOURCE, 0, comm, &got[i]);
    if (got[0].MPI_SOURCE == 8) return MPI_ERR_OTHER;"""),
            *cluster, "--ranks", 9, "--size", 8, "--skew", "1s")
    assert only(*case)["status"] == "ok"
    (row,) = rows(*case, "--samples", 60, status=3)
    assert row["status"] == "failed" and "q1_us" not in row


@pytest.mark.parametrize("engine", ["smpi", "flow", "loggp"])
def test_the_mean_time_is_over_the_ranks(cluster, engine):
    """Rank r reduces r megabytes, at 200 us each."""
    row = only(*own_code("""double *other = malloc(8 * count);
    for (int i = 0; i < rank; i++) MPI_Reduce_local(buffer, other, count, type, MPI_SUM);
    free(other);"""), *cluster, "--ranks", 4, "--size", MEGABYTE, "--engine", engine)
    assert [row["time_us"], row["mean_time_us"]] == pytest.approx([600, 300])


OPTIONS = [("--skew", "1us"), ("--noise", "1"), ("--seed", "1"), ("--samples", "2"),
           ("--allocation", "scattered"), ("--routing", "adaptive"), ("--degrade", "n1:2")]


@pytest.mark.parametrize("option, value", OPTIONS)
def test_an_option_of_flow_selects_it_and_is_recorded(cluster, option, value):
    row = only(*RING, *cluster, option, value)
    key = "samples" if option == "--samples" else f"collsim/{option[2:]}"
    assert row["engine"] == "flow" and str(row["settings"][key]) == value
    for other in (("--engine", "smpi", *cluster), ("--engine", "loggp", *cluster),
                  ("--model", "any.json")):
        assert f"{option} is for --engine flow" in refusal(*RING, *other, option, value)


@pytest.mark.parametrize("option, value, cause", [
    ("--skew", "5", "--skew: '5' is not a time"), ("--skew", "-1us", "--skew: '-1us'"),
    ("--skew", "1e9s", "above the limit"), ("--noise", "nan", "--noise: 'nan' is not a percentage"),
    ("--noise", "-3", "--noise: '-3'"), ("--seed", "1.5", "--seed: '1.5' is not a whole number"),
    ("--samples", "0", "--samples: '0' is not a whole number from 1"),
    ("--allocation", "random", "not one of compact, scattered"),
    ("--routing", "", "not one of static, adaptive"), ("--degrade", "", "--degrade: "),
    ("--degrade", "n1", "--degrade: 'n1' is not HOST-OR-LINK:FACTOR"),
    ("--degrade", "n1:2,n1:3", "n1 is named twice"),
    ("--degrade", "n1:0", "'n1:0' is not"), ("--degrade", "n99:2", "no such host or link")])
def test_a_bad_value_is_refused_with_the_cause(cluster, option, value, cause):
    assert cause in refusal(*RING, *cluster, option, value)
