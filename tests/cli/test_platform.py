"""`collsim platform`, and the effects that a platform can turn on. Times are derived by hand."""
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import COLLSIM, ROOT, collsim, refusal, rows, shared

MIB = 1 << 20
# A byte takes 1 ns on a link, and a link adds 1 us.
LINKS = ("--bandwidth", "8Gbps", "--latency", "1us")
NO_OVERHEADS = ("--send-overhead", "0", "--receive-overhead", "0")
FREE_WORK = ("--copy-rate", "1000TBps", "--reduce-rate", "1000TBps")

PLAIN = ("--node", "no")

PINGPONG = """#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    static char buffer[30000];
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        MPI_Send(buffer, sizeof buffer, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(buffer, sizeof buffer, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1)
        printf("%.9f", MPI_Wtime());
    return MPI_Finalize();
}
"""


def write(topology, hosts, *options):
    return collsim("platform", topology, "--hosts", hosts, *LINKS, *options, "-o", "p.xml")


def described(path="p.xml"):
    return rows("platform", "--describe", path)[0]


def time_us(collective, algorithm, ranks, size, *options):
    return rows("run", collective, "--algorithm", algorithm, "--ranks", ranks, "--size", size,
                "--platform", "p.xml", "--jobs", 1, *options)[0]["time_us"]


@pytest.mark.parametrize("topology, options, nearest, farthest", [
    ("crossbar", (), 2, 2),
    ("fat-tree", (), 2, 4),
    ("fat-tree", ("--hosts-per-switch", 4, "--switches-per-group", 4), 2, 6),
    ("torus", (), 1, 6),
    ("torus", ("--dimensions", "8x8"), 1, 8),
    ("dragonfly", (), 2, 5),
])
def test_simgrid_builds_the_shape(topology, options, nearest, farthest):
    write(topology, 64, "--cores", 3, *options)
    platform = described()
    assert (platform["hosts"], platform["cores"]) == (64, 192)
    assert platform["clusters"][0]["topology"] == topology
    for name, links in (("nearest", nearest), ("farthest", farthest)):
        route = platform["routes"][name]
        assert (route["links"], route["latency_us"], route["bytes_per_second"]) == (
            links, links, 1e9)


@pytest.mark.parametrize("topology", ["fat-tree", "torus", "dragonfly"])
@pytest.mark.parametrize("hosts", [1, 2, 7, 61])
def test_awkward_host_counts_are_rounded_up_aloud(topology, hosts):
    said = write(topology, hosts).stderr
    built = described()["hosts"]
    assert hosts <= built <= 1.5 * hosts
    assert (f"so it has {built}" in said) == (built != hosts)


@pytest.mark.parametrize("topology, ratio, slowdown", [
    ("fat-tree", "1", 1), ("fat-tree", "4:1", 4), ("crossbar", "2", 2)])
def test_oversubscription_slows_traffic_across_the_top(topology, ratio, slowdown):
    shape = ("--hosts-per-switch", 4) if topology == "fat-tree" else ()
    write(topology, 8, "--oversubscription", ratio, *shape, *FREE_WORK)
    # Of the three rounds, only the last leaves a leaf switch; all cross a backbone.
    rounds = 2 + slowdown if topology == "fat-tree" else 3 * slowdown
    assert time_us("allreduce", "recursive_doubling", 8, "16M") == pytest.approx(
        rounds * 16 * MIB / 1000, rel=0.002)


@pytest.mark.parametrize("node", ["yes", "no"])
def test_plain_smpirun_gives_the_same_time(node):
    write("fat-tree", 16, "--comment", "a -- b <c> é", "--node", node)
    assert ElementTree.parse("p.xml").getroot().tag == "platform"
    Path("send.c").write_text(PINGPONG)
    Path("hosts").write_text("node-0\nnode-1\n")
    subprocess.run(["smpicc", "send.c", "-o", "send"], check=True)
    printed = subprocess.run(
        ["smpirun", "-np", "2", "-hostfile", "hosts", "-platform", "p.xml",
         "--cfg=smpi/simulate-computation:no", "./send"],
        check=True, capture_output=True, text=True).stdout
    expected = 0.2 + 2 + 30.016 + 0.2
    assert float(printed) * 1e6 == pytest.approx(expected, abs=0.01)
    assert time_us("bcast", "basic_linear", 2, 30000) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("threshold, turns", [("never", 1), ("2M", 1), ("1M", 2)])
@pytest.mark.parametrize("collective, algorithm", [("allreduce", "recursive_doubling"),
                                                   ("alltoall", "linear")])
def test_serial_exchange(threshold, turns, collective, algorithm):
    write("crossbar", 2, "--serial-exchange", threshold, *NO_OVERHEADS, *FREE_WORK)
    assert time_us(collective, algorithm, 2, "1M") == pytest.approx(6 + turns * MIB / 1000, abs=0.1)


def test_serial_exchange_leaves_a_ring_alone():
    write("crossbar", 4, "--serial-exchange", "0", *NO_OVERHEADS, *FREE_WORK)
    assert time_us("allgather", "ring", 4, "1M") == pytest.approx(3 * (6 + MIB / 1000), abs=0.1)


@pytest.mark.parametrize("queue, transfers", [("yes", 10 + 2), ("no", 10 * 3)])
def test_send_queue_lets_eager_segments_pipeline(queue, transfers):
    write("crossbar", 4, "--send-queue", queue, *NO_OVERHEADS)
    assert time_us("bcast", "pipeline:segment=10000", 4, 100000) == pytest.approx(
        3 * 2 + transfers * 10.016, abs=0.01)


@pytest.mark.parametrize("size, local_ns_per_byte", [(MIB, 1 / 4), (2 * MIB, 1), (32 * MIB, 1 + 2)])
def test_cache_and_fresh_memory(size, local_ns_per_byte):
    write("crossbar", 2, *NO_OVERHEADS, "--copy-rate", "1000TBps", "--reduce-rate", "1GBps", *PLAIN,
          "--cache-size", "1M", "--cache-speedup", 4, "--fresh-memory-rate", "0.5GBps")
    # Each rank allocates one vector, exchanges it and reduces it.
    assert time_us("allreduce", "recursive_doubling", 2, size) == pytest.approx(
        2 + size * (1 + local_ns_per_byte) / 1000, abs=0.2)


@pytest.mark.parametrize("setting", ["serial-exchange:soon", "send-queue:1", "cache-speedup:0",
                                     "intra-overheads:1us", "intra-overheads:0:-1e-7:0"])
def test_a_bad_effect_is_named(setting):
    write("crossbar", 2)
    assert f"collsim/{setting.split(':')[0]}: " in refusal(
        "run", "bcast", "--algorithm", "binomial", "--ranks", 2, "--size", 8, "--platform", "p.xml",
        "--cfg", f"collsim/{setting}")


@pytest.mark.parametrize("arguments, message", [
    (("fat-tre", "--hosts", 4, *LINKS), "fat-tree"),
    (("torus", *LINKS), "--hosts"),
    (("torus", "--hosts", 4), "--bandwidth"),
    (("torus", "--hosts", 0, *LINKS), "--hosts"),
    (("torus", "--hosts", 4, "--bandwidth", "100", "--latency", "1us"), "--bandwidth"),
    (("torus", "--hosts", 5, "--dimensions", "2x2", *LINKS), "has 4 hosts"),
    (("torus", "--dimensions", "2x", *LINKS), "not a shape"),
    (("torus", "--hosts", 8, "--oversubscription", 2, *LINKS), "no uplinks"),
    (("fat-tree", "--hosts", 8, "--oversubscription", "1:0", *LINKS), "not a ratio"),
    (("fat-tree", "--hosts", 100000, *LINKS), "limited to"),
    (("dragonfly", "--hosts", 64, "--switches-per-group", 2, *LINKS), "groups"),
    (("torus", "--hosts", 8, *LINKS, "--sockets", 0), "--sockets: 0 is not between"),
    (("torus", "--hosts", 8, *LINKS, "--message-rate", "fast"), "--message-rate"),
    (("torus", "--hosts", 8, *LINKS, "--ports", 2, *PLAIN), "--ports: --node no"),
    (("torus", "--hosts", 8, *LINKS, "--node", "maybe"), "--node"),
    (("torus", "--hosts", 8, *LINKS, "--noise", "-1"), "--noise"),
    (("torus", "--hosts", 8, *LINKS, "--routing", "random"), "static, adaptive"),
    (("--describe", "absent.xml", "torus"), "takes no topology"),
])
def test_refusals(arguments, message):
    assert message in refusal("platform", *arguments, "-o", "p.xml")
    assert not Path("p.xml").exists()


def test_every_quantity_of_the_node_is_written_as_stated():
    node = {"sockets": "4", "cross-socket-latency": "700ns", "memory-bandwidth": "33GBps",
            "ports": "2", "flow-limit": "1.5GBps", "message-rate": "2.5M/s",
            "intra-send-overhead": "30ns", "intra-receive-overhead": "40ns",
            "intra-eager-limit": "1K", "rendezvous-overhead": "2us"}
    usual = {"noise": "2.5", "allocation": "scattered", "routing": "adaptive"}
    write("fat-tree", 4, "--cores", 8, *(f"--{key}={text}" for key, text in (node | usual).items()))
    platform = described()
    assert platform["node"] == node
    assert {key: platform["settings"][f"collsim/{key}"] for key in usual} == usual
    assert "\nnode\n  sockets  " in collsim("platform", "--describe", "p.xml").stdout


def test_a_plain_file_has_no_node_and_no_handshake():
    write("crossbar", 2, "--cores", 32, *PLAIN)
    assert described()["node"] == {}
    assert time_us("bcast", "basic_linear", 2, "1M") == pytest.approx(2.2 + MIB / 1000, abs=0.02)


def test_the_node_grows_with_cores_and_bandwidth():
    write("crossbar", 2, "--cores", 4)
    small = described()["node"]
    write("crossbar", 2, "--cores", 64, "--bandwidth", "400Gbps")
    large = described()["node"]
    keys = ("sockets", "memory-bandwidth", "message-rate")
    assert [small[key] for key in keys] == ["1", "32GBps", "10M/s"]
    assert [large[key] for key in keys] == ["2", "128GBps", "500M/s"]


@pytest.mark.parametrize("stated, case, expected", [
    (("--loopback-bandwidth", "2GBps", "--loopback-latency", "3us", "--send-overhead", "5us",
      "--receive-overhead", "7us", "--eager-limit", "64K"),
     ("bcast", "basic_linear", 2, 20000, "--ppn", 2), 5 + 3 + 10 + 7),
    # The last of 31 messages crosses to the other socket.
    (("--loopback-latency", "3us", *NO_OVERHEADS),
     ("bcast", "basic_linear", 32, 8, "--ppn", 32), 3),
    (("--reduce-rate", "100MBps", "--copy-rate", "1000TBps", *NO_OVERHEADS),
     ("allreduce", "recursive_doubling", 2, 8000), 2 + 8.016 + 80),
    # Eight cores copy a message each, at once.
    (("--memory-bandwidth", "1GBps", "--eager-limit", "64K", *NO_OVERHEADS),
     ("bcast", "basic_linear", 9, 8000, "--ppn", 9), 0.2 + 8 * 8),
], ids=["within", "sockets", "reduce", "memory"])
def test_the_plausible_node_leaves_stated_figures_alone(stated, case, expected):
    write("crossbar", 2, "--cores", 32, *stated)
    assert time_us(*case) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("engine", ["smpi", "flow", "loggp"])
def test_overheads_by_size_within_a_node(engine):
    write("crossbar", 2, "--cores", 2, "--loopback-bandwidth", "1GBps", "--eager-limit", "64K",
          "--intra-send-overhead", "5us", *NO_OVERHEADS)
    options = ("--ppn", 2, "--engine", engine, "--cfg", "collsim/intra-overheads:0:1e-6;999:0:2e-9")
    assert [time_us("bcast", "basic_linear", 2, size, *options) for size in (992, 1000)] == (
        pytest.approx([5 + 0.2 + 0.992 + 1, 5 + 0.2 + 1 + 2], abs=0.002))


@pytest.mark.parametrize("platform", ["p.xml", "leonardo", "mare_nostrum"])
def test_an_alltoall_gains_little_at_the_eager_limit(platform):
    write("crossbar", 32, "--bandwidth", "400Gbps", "--eager-limit", 1024,
          "--send-overhead", "2us", "--receive-overhead", "2us")
    limit = int(described(platform)["settings"]["smpi/send-is-detached-thresh"])
    below, at = (row["time_us"] for row in rows(
        "run", "alltoall", "--algorithm", "linear", "--ranks", 32, "--size", f"{limit - 8},{limit}",
        "--platform", platform, "--jobs", 1))
    assert below < 1.7 * at


def test_describes_a_platform_written_by_others():
    text = collsim("platform", "--describe", shared("platforms/cluster_backbone.xml")).stdout
    assert "hosts     100, from node-0.simgrid.org to node-99.simgrid.org" in text
    assert "backbone of 2.25GBps" in text and "600us, 1Gbps, over 3 links" in text


def test_bundled_platforms_are_what_the_script_writes():
    subprocess.run([ROOT / "scripts" / "write-platforms", "."], check=True,
                   env={**os.environ, "COLLSIM": COLLSIM})
    written = list(Path().glob("*.xml"))
    assert len(written) == 7
    for path in written:
        assert path.read_text() == (ROOT / "platforms" / path).read_text()


@pytest.mark.parametrize("name, hosts", [("leonardo", 3456), ("mare_nostrum", 1120)])
def test_the_supercomputers_run_on_either_engine(name, hosts):
    assert described(name)["hosts"] == hosts
    for engine in ("smpi", "loggp"):
        row = rows("run", "bcast", "--algorithm", "basic_linear", "--ranks", 2, "--size", "256M",
                   "--platform", name, "--engine", engine, "--jobs", 1)[0]
        assert row["time_us"] == pytest.approx(256 * MIB / 25000, rel=0.01)
