"""Each quantity of docs/node.md against times worked out by hand, in microseconds.

Hosts have 4 cores and are 1 us apart on links of 12,500 bytes a microsecond. Within one, a message
takes 0.1 us and is copied at 5,000. A core copies at 10,000 and reduces at 5,000."""
import json
from pathlib import Path

import pytest
from harness import ROOT, collsim, rows, write_cluster

ENGINES = ["smpi", "flow"]

PROBES = ROOT / "tests" / "data" / "node_probes.c"
SEND, RECEIVE = 0.3, 0.2
OVERHEADS = {"smpi/os": "0:3e-7:0", "smpi/or": "0:2e-7:0"}
MEGABYTE = 1_000_000
PARTS = ["latency", "overhead", "bandwidth", "reduction", "copy", "waiting"]


def near(microseconds):
    return pytest.approx(microseconds, rel=1e-5, abs=1e-5)


def wire(size, rate=12_500):
    return (size + 16) / rate


def write_platform(config=None, **node):
    properties = {f"collsim/{name.replace('_', '-')}": value for name, value in node.items()}
    return write_cluster("node.xml", 8, 'core="4" loopback_bw="5GBps" loopback_lat="0.1us"',
                         OVERHEADS | (config or {}), properties)


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def run(engine):
    def run_probe(name, size, ranks, ppn, *options, config=None, status=0, **node):
        platform = write_platform(config, **({"sockets": 1} | node))
        return rows("run", "bcast", "--engine", engine, "--load", PROBES, "--algorithm", name,
                    "--platform", platform, "--ranks", ranks, "--ppn", ppn, "--size", size,
                    "--type", "char", *options, status=status)[0]
    return run_probe


@pytest.fixture
def time(run):
    return lambda *arguments, **node: run(*arguments, **node)["time_us"]


def test_an_eager_message_between_nodes(time):
    assert time("ping", 65535, 2, 1, rendezvous_overhead="7us") == near(
        SEND + 1 + wire(65535) + RECEIVE)


def test_a_rendezvous_has_its_handshake_and_overheads(time):
    assert time("ping", 65536, 2, 1, rendezvous_overhead="7us") == near(
        SEND + 7 + 2 + 1 + wire(65536) + RECEIVE + 7)
    assert time("synchronous_ping", 8, 2, 1) == near(SEND + 2 + 1 + wire(8) + RECEIVE)


def test_only_a_rendezvous_waits_for_its_receive(time):
    assert time("receiver_copies_first", 1000, 2, 1) == near(100 + RECEIVE)
    assert time("receiver_copies_first", 65536, 2, 1) == near(100 + 1 + 1 + wire(65536) + RECEIVE)


def test_only_a_rendezvous_send_waits_for_the_arrival(time):
    assert time("sender_copies_after", 1000, 2, 1) == near(SEND + 100)
    assert time("sender_copies_after", 65536, 2, 1) == near(SEND + 3 + wire(65536) + 100)
    assert time("sender_copies_after", 1000, 2, 2) == near(SEND + 100)
    assert time("sender_copies_after", 100_000, 2, 2) == near(SEND + 0.3 + 20 + 100)


def test_two_rendezvous_sends_deadlock(run):
    row = run("both_send_first", 1000, 2, 2, intra_eager_limit=1000, status=3)
    assert row["status"] == "failed" and "deadlock" in row["note"]


def test_factors_apply_between_nodes_only(time):
    config = {"smpi/lat-factor": "0:2;1000:3", "smpi/bw-factor": "0:0.5"}
    assert time("ping", 100_000, 2, 1, config=config) == near(
        SEND + 2 * 2 + 3 + wire(100_000, 6250) + RECEIVE)
    assert time("ping", 5000, 2, 2, config=config) == near(SEND + 0.1 + 1 + RECEIVE)


def test_a_node_has_overheads_and_an_eager_limit_of_its_own(time):
    node = {"intra_send_overhead": "50ns", "intra_receive_overhead": "20ns",
            "intra_eager_limit": 5000, "rendezvous_overhead": "7us"}
    assert time("ping", 4999, 2, 2, **node) == near(0.05 + 0.1 + 4999 / 5000 + 0.02)
    assert time("ping", 5000, 2, 2, **node) == near(0.05 + 0.3 + 1 + 0.02)
    assert time("ping", 5000, 2, 1, **node) == near(SEND + 1 + wire(5000) + RECEIVE)


@pytest.mark.parametrize("ranks, latency", [(2, 0.1), (3, 0.4)])
def test_ranks_fill_one_socket_after_another(time, ranks, latency):
    node = {"sockets": 2, "cross_socket_latency": "0.4us"}
    assert time("ping", 5000, ranks, ranks, **node) == near(SEND + latency + 1 + RECEIVE)
    assert time("ping", 100_000, ranks, ranks, **node) == near(SEND + 3 * latency + 20 + RECEIVE)


def test_a_core_copies_one_message_after_another(time):
    assert time("fan_in", 50_000, 4, 4) == near(SEND + 0.1 + 3 * 10 + RECEIVE)
    assert time("pairs", 50_000, 4, 4) == near(SEND + 0.1 + 10 + RECEIVE)


def test_a_message_waits_for_the_core_and_the_core_for_it(time):
    assert time("receiver_copies_first", 50_000, 2, 2) == near(100 + 10 + RECEIVE)
    assert time("two_pings", 50_000, 2, 2) == near(SEND + 0.1 + 2 * 10 + 100 + RECEIVE)


@pytest.mark.parametrize("ranks, ppn, microseconds", [(4, 1, 100), (2, 2, 100), (4, 4, 200),
                                                      (7, 4, 200), (6, 3, 150)])
def test_copies_share_their_nodes_memory(time, ranks, ppn, microseconds):
    assert time("all_copy", MEGABYTE, ranks, ppn, memory_bandwidth="20GBps") == near(microseconds)


def test_the_memory_may_be_slower_than_one_core(time):
    assert time("all_copy", MEGABYTE, 2, 1, memory_bandwidth="4GBps") == near(250)


def test_messages_within_a_node_share_its_memory(time):
    assert time("pairs", 50_000, 4, 4, memory_bandwidth="4GBps") == near(SEND + 0.1 + 25 + RECEIVE)


def test_the_memory_is_shared_max_min_fairly(time):
    # Three cores have 4,000 each, and are done together.
    assert time("one_reduces", MEGABYTE, 3, 3, memory_bandwidth="12GBps") == near(250)
    # The reduction's own limit leaves 7,000 for the copy, which is done first.
    assert time("one_reduces", MEGABYTE, 2, 2, memory_bandwidth="12GBps") == near(200)
    # A reduction that could go faster takes the rest, 2,000 after the copy's 1,000.
    assert time("one_reduces", MEGABYTE, 2, 2, "--copy-rate", "1GBps",
                memory_bandwidth="1.5GBps") == near(2 * MEGABYTE / 1500)


def test_ranks_share_the_cache(time):
    cache = {"cache_size": MEGABYTE, "cache_speedup": 4}
    assert time("all_copy", MEGABYTE, 2, 1, memory_bandwidth="1GBps", **cache) == near(25)
    assert time("all_copy", MEGABYTE, 4, 4, **cache) == near(25 / 4 + 75)
    assert time("all_copy", MEGABYTE, 4, 4, memory_bandwidth="10GBps", **cache) == near(4 * 75)
    assert time("ping", 50_000, 2, 2, **cache) == near(SEND + 0.1 + 2.5 + RECEIVE)


@pytest.mark.parametrize("node, pairs, rate", [
    ({}, 2, 6250),
    ({"ports": 2}, 1, 12_500),
    ({"ports": 2}, 2, 12_500),
    ({"ports": 2}, 4, 6250),
    ({"ports": 2, "flow_limit": "20GBps"}, 1, 20_000),
    ({"ports": 2, "flow_limit": "40GBps"}, 1, 25_000),
    ({"flow_limit": "4GBps"}, 3, 4000),
    ({"flow_limit": "4GBps"}, 4, 3125)])
def test_flows_share_the_ports_up_to_their_own_limit(time, node, pairs, rate):
    assert time("pairs", MEGABYTE, 2 * pairs, pairs, **node) == near(
        SEND + 3 + wire(MEGABYTE, rate) + RECEIVE)


def test_ranks_share_the_cards_message_rate(time):
    assert time("pairs", 8, 8, 4, message_rate="0.5e6") == near(
        SEND + 3 * 2 + 1 + wire(8) + RECEIVE)
    assert time("last_sender_copies_after", 8, 8, 4, message_rate="0.5e6") == near(
        SEND + 3 * 2 + 100)
    assert time("pairs", 5000, 4, 4, message_rate="0.5e6") == near(SEND + 0.1 + 1 + RECEIVE)


def test_the_send_queue_lets_the_first_message_arrive_sooner(time):
    each = wire(50_000)
    assert time("two_pings", 50_000, 2, 1, send_queue="yes") == near(
        SEND + 1 + each + RECEIVE + 100 + RECEIVE)
    # Without it, the first is alone only for one send overhead.
    assert time("two_pings", 50_000, 2, 1) == near(
        SEND + 1 + 2 * each - SEND + RECEIVE + 100 + RECEIVE)


def test_an_exchange_between_nodes_may_take_turns(time):
    assert time("swap", MEGABYTE, 2, 1) == near(SEND + 3 + wire(MEGABYTE) + RECEIVE)
    assert time("swap", MEGABYTE, 2, 1, serial_exchange="64K") == near(
        SEND + 3 + 2 * wire(MEGABYTE) + RECEIVE)
    assert time("swap", MEGABYTE, 2, 2, serial_exchange="64K") == near(SEND + 0.3 + 200 + RECEIVE)


@pytest.mark.parametrize("arguments, node, parts", [
    (("ping", MEGABYTE, 2, 1), {"flow_limit": "4GBps", "rendezvous_overhead": "7us"},
     {"latency": 3, "overhead": SEND + RECEIVE + 14, "bandwidth": wire(MEGABYTE, 4000)}),
    (("receiver_copies_first", 65536, 2, 1), {},
     {"copy": 100, "latency": 2, "overhead": RECEIVE, "bandwidth": wire(65536)}),
    (("all_copy", MEGABYTE, 4, 4), {"memory_bandwidth": "10GBps"}, {"copy": 100, "waiting": 300}),
    (("fan_in", 50_000, 4, 4), {},
     {"latency": 0.1, "overhead": SEND + RECEIVE, "bandwidth": 10, "waiting": 20}),
    (("last_sender_copies_after", 8, 8, 4), {"message_rate": "0.5e6"},
     {"overhead": SEND, "waiting": 6, "copy": 100})])
def test_explain_names_what_the_node_costs(run, arguments, node, parts):
    row = run(*arguments, "--explain", **node)
    assert {part: row[f"{part}_us"] for part in PARTS} == {
        part: near(parts.get(part, 0)) for part in PARTS}


def test_a_link_is_as_busy_as_all_its_ports(run):
    row = run("pairs", MEGABYTE, 2, 1, "--trace", "trace.json", ports=2)
    assert [link["bytes"] for link in row["links"]] == [MEGABYTE, MEGABYTE]
    assert row["links"][0]["utilization"] == pytest.approx(40 / row["time_us"], abs=1e-4)
    spans = [event for event in json.loads(Path("trace.json").read_text())["traceEvents"]
             if event["ph"] == "X"]
    assert max(span["ts"] + span["dur"] for span in spans) == near(row["time_us"])


def test_messages_within_a_node_load_no_link(run):
    assert run("pairs", MEGABYTE, 2, 2, "--trace", "trace.json").get("links", []) == []


def test_smpi_says_that_its_own_collectives_miss_the_node():
    Path("library.c").write_text("""#include <mpi.h>
int library(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return MPI_Bcast(buffer, count, type, root, comm);
}
""")
    command = ["run", "bcast", "--load", "library.c", "--algorithm", "library,binomial",
               "--ranks", 4, "--size", 8, "--platform"]
    library, built_in = rows(*command, write_platform(sockets=2))
    assert "without the node" in library["note"] and not built_in.get("note")
    assert "without the node" not in collsim(*command, write_platform()).stdout


def test_smpi_says_which_conditions_it_leaves_out():
    command = ["run", "bcast", "--algorithm", "binomial", "--ranks", 2, "--size", 8,
               "--engine", "smpi", "--format", "json", "--platform"]
    result = collsim(*command, write_platform(noise=5, skew="1us", allocation="compact"))
    assert "leaves out collsim/skew, collsim/noise, which" in result.stderr
    settings = json.loads(result.stdout)[0]["settings"]
    assert settings["collsim/left-out"] == "collsim/skew, collsim/noise"
    assert "left-out" not in collsim(*command, write_platform(allocation="compact")).stdout


def test_a_fitted_model_names_its_own_engine_for_what_it_leaves_out():
    said = collsim("run", "bcast", "--algorithm", "binomial", "--ranks", 2, "--size", 8,
                   "--engine", "loggp", "--platform", write_platform(noise=5)).stderr
    assert "the loggp engine leaves out collsim/noise" in said
    assert "smpi engine" not in said


@pytest.mark.parametrize("any_engine", ["smpi", "flow", "loggp"])
def test_a_run_warns_if_its_ranks_share_nodes_that_are_not_described(any_engine):
    def warns(platform, *placement):
        return "describes no node" in collsim(
            "run", "bcast", "--algorithm", "binomial", "--ranks", 3, "--size", 8,
            "--engine", any_engine, "--platform", platform, *placement).stderr

    Path("hosts").write_text("n0\nn1:2\n")
    assert warns(write_platform(), "--ppn", 2)
    assert warns(write_platform(), "--hostfile", "hosts")
    assert not warns(write_platform())
    assert not warns(write_platform(sockets=2), "--ppn", 2)


def test_a_check_has_no_use_for_a_node():
    assert "describes no node" not in collsim(
        "check", "barrier", "--algorithm", "linear", "--engine", "smpi", "--ranks", 2, "--ppn", 2,
        "--platform", write_platform()).stderr


def test_with_a_node_smpi_keeps_eager_sends_at_any_scale():
    ranks = 8193
    platform = write_cluster("large.xml", ranks, "", OVERHEADS, {"collsim/sockets": 1})
    row = rows("run", "bcast", "--load", PROBES, "--algorithm", "sender_copies_after", "--size", 8,
               "--ranks", ranks, "--platform", platform)[0]
    assert row["time_us"] == near(SEND + 100) and "eager" not in row.get("note", "")


@pytest.mark.parametrize("collective, algorithms", [
    ("allreduce", "recursive_doubling,ring"), ("alltoall", "linear,linear_sync,modified_bruck"),
    ("barrier", "all")])
def test_without_a_node_smpis_shortcut_for_eager_runs_changes_no_time(collective, algorithms):
    """--explain never takes it."""
    size = [] if collective == "barrier" else ["--size", "8,2000"]
    command = ["run", collective, "--algorithm", algorithms, "--ranks", 7, "--ppn", 2, *size,
               "--eager-limit", "14K", "--platform", write_platform()]
    times = [row["time_us"] for row in rows(*command)]
    assert any(times) and times == [row["time_us"] for row in rows(*command, "--explain")]
