"""The SMPI engine against times worked out by hand, and against each of SimGrid's traps."""
import os
import subprocess

import pytest
from harness import COLLSIM, ROOT, collsim, refusal, rows, shared, write_cluster

PROBES = ROOT / "tests" / "data" / "probes.c"
FREE = {"smpi/os": "0:0:0", "smpi/or": "0:0:0"}
COPY, REDUCE = 1 / 10_000, 1 / 5_000  # microseconds a byte, at the default rates


def message(size):
    """Microseconds on write_cluster()'s network. SMPI adds an envelope of 16 bytes."""
    return 1 + (size + 16) / 12_500


def near(microseconds):
    return pytest.approx(microseconds, rel=1e-4)


def run(collective, algorithm, ranks, size, *options, platform=None, status=0, **cluster):
    cluster.setdefault("config", FREE)
    platform = platform or write_cluster("cluster.xml", **cluster)
    return rows("run", collective, "--algorithm", algorithm, "--platform", platform,
                "--ranks", ranks, "--size", size, *options, status=status)[0]


def ping(size, *options, **keywords):
    return run("bcast", "basic_linear", 2, size, "--type", "char", *options, **keywords)["time_us"]


def probe(name, size, *options, **keywords):
    return run("bcast", name, 2, size, "--load", PROBES, *options, **keywords)


@pytest.mark.parametrize("size", [1, 1000, 65535, 65536, 1 << 24])
def test_a_message_takes_the_links_own_time(size):
    assert ping(size) == near(message(size))


def test_a_long_fat_link_is_not_limited_by_a_tcp_window(tmp_path):
    path = write_cluster(tmp_path / "far.xml", config=FREE)
    path.write_text(path.read_text().replace("0.5us", "5ms"))
    assert ping(1 << 28, platform=path) == near(10_000 + (1 << 28) / 12_500)


@pytest.mark.parametrize("ranks, size", [(2, 8), (16, 8), (16, 1 << 20), (64, 4096)])
def test_recursive_doubling_by_hand(ranks, size):
    row = run("allreduce", "recursive_doubling", ranks, size, "--copy-rate", "1e9GBps")
    rounds = ranks.bit_length() - 1
    assert row["time_us"] == near(rounds * (message(size) + size * REDUCE))
    assert (row["messages"], row["bytes_sent"]) == (ranks * rounds, ranks * rounds * size)
    assert row["busiest_rank_messages"] == 2 * rounds
    assert row["bytes_reduced"] == ranks * rounds * size


@pytest.mark.parametrize("ranks, block", [(7, 8), (7, 1 << 17), (13, 1024)])
def test_ring_by_hand(ranks, block):
    row = run("allreduce", "ring", ranks, ranks * block)
    steps = (ranks - 1) * (2 * message(block) + block * REDUCE)
    assert row["time_us"] == near(ranks * block * COPY + steps)
    assert row["bytes_copied"] == ranks * ranks * block
    assert row["peak_scratch"] == 2 * block


def test_concurrent_messages_share_the_senders_link():
    size = 1 << 20
    assert run("bcast", "basic_linear", 9, size)["time_us"] == near(1 + 8 * (size + 16) / 12_500)


def test_options_beat_the_platform_which_beats_the_defaults():
    slow = {**FREE, "smpi/lat-factor": "0:3"}
    assert ping(8, config=slow) == near(2 + message(8))
    assert ping(8, "--cfg", "smpi/lat-factor:0:5", config=slow) == near(4 + message(8))
    row = run("bcast", "binomial", 2, 8, "--eager-limit", "1K", config=slow)
    assert row["settings"]["smpi/lat-factor"] == "0:3"
    assert row["settings"]["smpi/send-is-detached-thresh"] == "1024"
    assert row["platform"] == "cluster.xml"


def test_another_network_model_brings_its_own_factors():
    assert ping(8, "--network-model", "lv08") == pytest.approx(13.01, rel=1e-3)


def test_sending_and_receiving_cost_time():
    assert ping(8, config=None) == near(0.2 + message(8) + 0.2)
    row = run("bcast", "basic_linear", 64, 8, "--send-overhead", "3us", "--receive-overhead", "2us")
    assert row["time_us"] == near(63 * 3 + message(8) + 2)


def test_an_overhead_without_a_slope_has_none():
    assert ping(1000, config={"smpi/os": "0:1e-6", "smpi/or": "0:2e-6"}) == near(3 + message(1000))


def test_local_work_follows_the_rates_and_not_the_hosts_speed():
    rates = {"collsim/copy-rate": "1GBps", "collsim/reduce-rate": "4Gbps"}
    assert run("allreduce", "ring", 1, 8, properties=rates)["time_us"] == near(0.008)
    assert run("allreduce", "ring", 1, "8M", "--copy-rate", "2GB/s",
               properties=rates)["time_us"] == near(8 * 2**20 / 2000)
    assert run("reduce", "linear", 2, 8000, properties=rates)["time_us"] == near(message(8000) + 16)


@pytest.mark.parametrize("name", ["busy_host", "reads_the_clock"])
def test_the_simulating_machine_does_not_enter_the_time(name):
    config = {**FREE, "smpi/simulate-computation": "yes"}
    assert probe(name, 8, config=config)["time_us"] == near(message(8))


def test_a_small_message_leaves_before_its_receive_is_posted():
    assert probe("late_receiver", "1M")["time_us"] == near(100)
    assert probe("late_receiver", "1M", "--eager-limit", 0)["time_us"] == near(100 + message(8))


def test_a_deadlock_is_a_failure_that_names_the_ranks():
    assert probe("both_send_first", 8)["status"] == "ok"
    row = probe("both_send_first", 8, "--eager-limit", 0, status=3)
    assert (row["status"], row["time_us"]) == ("failed", None)
    assert "deadlock" in row["note"] and "rank 0 waits in MPI_Send for rank 1" in row["note"]


@pytest.mark.parametrize("name, size, cause", [
    ("short_receive", 16, "TRUNCATE"), ("short_receive", "64K", "TRUNCATE"),
    ("short_receive", "1M", "TRUNCATE"), ("polls_short_receive", 16, "TRUNCATE"),
    ("crashes", 16, "invalid memory access"), ("never_returns", 8, "loop forever"),
    ("polls_for_nothing", 8, "rank 1 waits in MPI_Test")])
def test_an_abort_or_a_hang_becomes_a_message(name, size, cause):
    assert cause in probe(name, size, status=3)["note"]


@pytest.mark.parametrize("name", ["keeps_order", "fills_receives_in_order"])
def test_matching_keeps_its_order_across_the_eager_limit(name):
    assert probe(name, "1M")["status"] == "ok"


def test_a_function_may_call_the_rest_of_mpi():
    assert probe("calls_mpi_bcast", 8)["time_us"] == near(message(8))
    row = probe("persistent", 8)
    assert row["time_us"] == near(message(8)) and row["messages"] == 1


def test_bookkeeping_messages_really_arrive():
    assert probe("announced_pieces", "1M")["messages"] == 4


def test_a_message_to_oneself_is_a_copy():
    row = probe("to_itself", 80_000)
    assert (row["time_us"], row["messages"], row["bytes_copied"]) == (near(8), 0, 160_000)


def test_a_message_of_two_gibibytes_is_not_eager():
    size = 2 << 30
    assert probe("works_after_sending", size)["time_us"] == near(message(size) + size * COPY)


def test_ranks_do_not_wrap_around_the_hosts():
    platform = write_cluster("two.xml", hosts=2)
    arguments = ["run", "bcast", "--platform", platform, "--size", 8, "--ranks", 3]
    assert "too few hosts" in refusal(*arguments)
    collsim(*arguments, "--ppn", 2)


def test_ranks_on_one_node_use_its_loopback():
    own = 'loopback_bw="1GBps" loopback_lat="30ns"'
    assert ping(984, "--ppn", 2, attributes=own) == near(0.03 + 1)
    assert ping(984, "--ppn", 2) == near(0.1 + 0.1)


@pytest.mark.parametrize("options, hostfile, hops", [
    (["--ppn", 2], None, 1),
    (["--ppn", 2, "--placement", "cyclic"], None, 3),
    ([], "n5:2\nn9:2\n", 1),
    ([], "\ufeff# ours\r\n\r\nn5 slots=2 # big\r\n  n9 SLOTS = 2 max_slots=4\r\n", 1),
    ([], "n5\nn9\nn9\nn5\n", 2),
    (["--placement", "cyclic"], "n5:2\nn9:2\n", 3),
    (["--ppn", 2], "n5\nn9\n", 1),
])
def test_placement_decides_which_hops_leave_a_node(tmp_path, options, hostfile, hops):
    if hostfile:
        (tmp_path / "hosts").write_text(hostfile)
        options = [*options, "--hostfile", "hosts"]
    inside = 0.1 + 24 / 10_000
    assert run("bcast", "pipeline", 4, 8, *options)["time_us"] == near(
        hops * message(8) + (3 - hops) * inside)


def test_hosts_are_taken_in_the_order_of_the_file(tmp_path):
    (tmp_path / "order.xml").write_text("""<platform version="4.1"><zone id="z" routing="Full">
      <host id="z" speed="1f"/><host id="y&amp;" speed="1f"/><host id="a" speed="1f"/>
      <link id="near" bandwidth="12.5GBps" latency="1us"/>
      <route src="z" dst="y&amp;"><link_ctn id="near"/></route></zone></platform>""")
    assert ping(8, platform="order.xml") == near(0.4 + message(8))


def test_a_backbone_slows_those_who_all_talk_at_once():
    def slowdown(collective, algorithm):
        arguments = collective, algorithm, 16, "4M", "--reduce-rate", "1e9GBps"
        narrow = run(*arguments, attributes='bb_bw="12.5GBps" bb_lat="0s"')
        return narrow["time_us"] / run(*arguments)["time_us"]

    assert slowdown("allreduce", "recursive_doubling") > 8
    assert slowdown("allreduce", "ring") > 8
    assert slowdown("bcast", "pipeline") == near(1)
    assert slowdown("bcast", "basic_linear") == near(1)


def test_memory_does_not_grow_with_the_message():
    platform = write_cluster("wide.xml", hosts=256)

    def peak(size):
        process = subprocess.Popen([COLLSIM, "run", "allreduce", "--platform", platform, "--ranks",
                                    "256", "--algorithm", "rabenseifner,recursive_doubling",
                                    "--size", size], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak("512M") < 2 * peak("8")


def test_every_bundled_platform_has_1024_hosts():
    for path in (ROOT / "platforms").glob("*.xml"):
        if path.stem != "crossbar":  # slow to load; test_platform.py covers it
            assert "too few hosts" in (text := refusal(
                "run", "barrier", "--platform", path.stem, "--ranks", 100_000))
            assert int(text.split(" has ")[1].split(";")[0]) >= 1024


def test_simgrids_example_platforms_run():
    paths = sorted(shared("platforms").glob("*.xml"))
    assert len(paths) >= 10
    for path in paths:
        row = run("allreduce", "ring", 6, "1M", "--ppn", 2, platform=path)
        assert row["messages"] == 60 and row["time_us"] > 1000
