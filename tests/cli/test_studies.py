"""Runs each study of examples/studies/, and holds its results to what reckoning.py derives."""
import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

import reckoning
from harness import COLLSIM, ROOT
from reckoning import CACHED, COPY, NETWORKS, REDUCE, SOCKET, LogP

KIB, MIB = 1 << 10, 1 << 20


def study(name, ranks="", figures=(), node_ranks=""):
    done = subprocess.run([ROOT / "examples" / "studies" / f"{name}.sh", "."], text=True,
                          env={**os.environ, "COLLSIM": COLLSIM, "RANKS": ranks,
                               "NODE_RANKS": node_ranks},
                          timeout=550, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
    assert {path.name for path in Path().glob("*.png")} == set(figures)


def column(sweep, platform, key, by=("ranks", "bytes")):
    with open(f"{sweep}-{platform}.csv") as file:
        return {tuple(int(row[each]) if row[each].isdigit() else row[each] for each in by):
                float(row[key]) for row in csv.DictReader(file)}


def checked(name):
    return json.loads(Path(f"{name}.json").read_text())


def passes(name):
    return [row["status"] for row in checked(name) if row["cases"] > 0].count("pass")


def smallest_fault(name, kind):
    (row,) = checked(name)
    (fault,) = [fault for fault in row["faults"] if fault["kind"] == kind]
    return fault["ranks"], fault["count"]


def smallest_case(is_faulty):
    return next((ranks, count) for ranks in range(2, 17) for count in range(41)
                if is_faulty(ranks, count))


def times(sweep, platform):
    """The baseline's and the candidate's, by ranks and bytes."""
    old, new = (column(sweep, platform, f"{side}_time_us") for side in ("baseline", "candidate"))
    return {case: (old[case], new[case]) for case in old}


def near(expected, percent):
    return pytest.approx(expected, rel=percent / 100)


def test_small_allreduce():
    study("1-small-allreduce", "16,17,49,65,129,1025,2048",
          ["small-allreduce.png", "allreduce-threshold.png"], "16,256")
    for ranks in (16, 17):
        assert times("nodes-few", "many-core")[ranks, 8] == near(
            (LogP(SOCKET, ranks).linear().time, LogP(SOCKET, ranks).rabenseifner().time), 2)
    # In each of its two rounds between nodes, 64 whole vectors pass through a node's one port.
    through_the_port = 2 * 64 * 32 * KIB * 8 / 200e3
    on_four = column("nodes-huge", "many-core", "time_us", by=["algorithm", "ranks"])
    assert on_four["rabenseifner", 256] < through_the_port < on_four["recursive_doubling", 256]
    for platform, network in NETWORKS.items():
        for (ranks, _), pair in times("few-ranks", platform).items():
            expected = LogP(network, ranks).linear().time, LogP(network, ranks).rabenseifner().time
            assert pair == near(expected, 2), (platform, ranks)
        for (ranks, size), pair in times("many-ranks", platform).items():
            if size == 8:
                linear = 2 * network.step + 2 * (ranks - 2) * network.overhead
                assert pair == near((linear, reckoning.rabenseifner(network, ranks, size)), 2)

        ranks, size = 1 << 16, 32 * KIB
        huge = column("huge", platform, "time_us", by=["algorithm"])
        through_the_root = (ranks - 1) * size * (2 * network.per_byte + REDUCE)
        assert through_the_root < huge["basic_linear",] < through_the_root + ranks * network.step
        assert huge["rabenseifner",] == near(reckoning.rabenseifner(network, ranks, size), 3)
        assert huge["recursive_doubling",] == near(
            reckoning.recursive_doubling(network, ranks, size), 3)
        assert column("huge", platform, "busiest_rank_messages", by=["algorithm"]) == {
            ("basic_linear",): 2 * 65535, ("rabenseifner",): 4 * 16, ("recursive_doubling",): 32}

        for name in ("threshold-char", "threshold-double"):
            for (ranks, size), pair in times(name, platform).items():
                power = reckoning.floor_power(ranks)
                unfolded = (reckoning.recursive_doubling(network, power, size),
                            reckoning.rabenseifner(network, power, size))
                if ranks == power:
                    assert pair == near(unfolded, 5), (platform, ranks, size)
                else:  # ranks out of step share links, which the formulas leave out
                    assert all(time > least for time, least in zip(pair, unfolded))
        fastest = column("fastest", platform, "time_us", by=["algorithm", "ranks", "bytes"])
        assert all(time > fastest["recursive_doubling", ranks, size]
                   for (name, ranks, size), time in fastest.items() if name == "basic_linear")


def test_scatter_allgather():
    study("2-scatter-allgather", "5,8,9,12,16,19,39", ["isend.png", "isend-timeline.png"],
          "9,39,320")
    # Within a node the receivers copy, so a proxy's sends share nothing.
    for (ranks, size), ratio in column("nodes-isend", "many-core", "ratio").items():
        assert ratio > 1.02 if (ranks, size) == (320, 4 * MIB) else ratio == near(1, 2)
    assert smallest_fault("faulty", "bad-argument") == smallest_case(reckoning.posts_negative_count)
    assert passes("repaired") == 2
    for platform in NETWORKS:
        for (ranks, size), ratio in column("isend", platform, "ratio").items():
            assert ratio > 0.999
            if size == KIB:  # eager, so no send blocks
                assert ratio == near(1, 0.1)
            elif size == 4 * MIB:
                assert ratio == near(reckoning.isend_slowdown(ranks), 1), (platform, ranks)
        # A link that sends one message at a time orders the sends as blocking would.
        assert all(ratio == near(1, 2) for ratio in column("serial", platform, "ratio").values())


def test_prefix_total():
    study("3-prefix-total", "16,24", ["prefix-total.png", "prefix-total-nodes.png"], "16,256")
    for ranks in (16, 24):
        assert times("nodes-whole", "many-core")[ranks, 8] == near(
            (LogP(SOCKET, ranks).exscan().recursive_doubling().time,
             LogP(SOCKET, ranks).exscan().binomial(ranks - 1).time), 1)
    # The binomial tree leaves the root's node last, when all its 64 ranks send to 3 other nodes.
    assert times("nodes-textbook", "many-core")[256, 2 * MIB][1] == near(
        3 * 64 * 2 * MIB * 8 / 200e3, 15)
    for platform, network in NETWORKS.items():
        textbook = times("textbook", platform)
        for ranks in (16, 24):
            assert textbook[ranks, 8] == near((LogP(network, ranks).recursive_doubling().time,
                                               LogP(network, ranks).binomial().time), 1)
        for (ranks, _), pair in times("whole", platform).items():
            assert pair == near((LogP(network, ranks).exscan().recursive_doubling().time,
                                 LogP(network, ranks).exscan().binomial(ranks - 1).time), 1)

        size = 16 * MIB
        # Down the binomial tree of 16 ranks, 4, 3, 2 and 1 children share a parent's link.
        assert textbook[16, size] == near((reckoning.recursive_doubling(network, 16, size),
                                           10 * size * network.per_byte), 1)
        # Reduce-scatter and allgather with no copy, against a pipeline of 128 segments.
        allreduce = 15 / 16 * size * (2 * network.per_byte + REDUCE)
        bcast = (128 + 14) * (size / 128 * network.per_byte + network.step)
        assert times("fastest", platform)[16, size] == near((allreduce, bcast), 3)


def test_sra_final_copy():
    study("4-sra-final-copy", figures=["final-copy.png"])
    for platform in NETWORKS:
        for radix in (2, 3, 4, 8):
            for (ranks, size), (old, new) in times(f"radix{radix}", platform).items():
                active = ranks - ranks % reckoning.floor_power(ranks, radix)
                copy = 8 * -(-size // (8 * active)) * COPY
                # A copy also shifts when messages meet on a link, by a few millionths.
                assert -1e-4 * new < old - new < 1.02 * copy + 1e-4 * new, (radix, ranks, size)
                if size == 16 * MIB:
                    assert old - new == near(copy, 2), (platform, radix, ranks)
    for ranks in (2, 4, 16):  # whose buffers fit in the cache
        old, new = times("nodes-radix4", "many-core")[ranks, 16 * MIB]
        assert old - new == near(16 * MIB / ranks * COPY / CACHED, 1)
    assert passes("ours") == 4
    assert smallest_fault("theirs", "overlap") == smallest_case(reckoning.last_reduction_overlaps)


def test_sra_overlap():
    study("5-sra-overlap", "1..5,8,9,16,17")
    assert smallest_fault("faulty", "overlap") == smallest_case(reckoning.last_reduction_overlaps)
    assert all(passes(f"values-{platform}") == 1 for platform in [*NETWORKS, "many-core"])
    assert passes("repaired") == 1 and passes("radices") == 15
