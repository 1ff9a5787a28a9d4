"""A benchmark's loop and statistic, and the effects that calibration finds, worked out by hand."""
from pathlib import Path

import pytest

from harness import collsim, rows, write_cluster

NO_OVERHEADS = {"smpi/os": "0:0:0", "smpi/or": "0:0:0"}


def reported(engine, method, collective="bcast,basic_linear,2,125000"):
    write_cluster("p.xml", 4, config={**NO_OVERHEADS, "smpi/send-is-detached-thresh": 1 << 20})
    Path("m.csv").write_text(f"collective,algorithm,ranks,bytes,time_us,method\n"
                             f"{collective},1,{method}\n")
    return rows("validate", "m.csv", "--platform", "p.xml", "--engine", engine,
                "--jobs", 1)[0]["time_us"]


@pytest.mark.parametrize("engine", ["flow", "smpi", "loggp"])
def test_each_benchmark_has_its_statistic(engine):
    # The message takes 11 us, and its sender none. The receiver is the last into the barrier, and
    # so leaves it 1 us before the root.
    assert [reported(engine, method) for method in ("", "osu", "imb", "pico")] == pytest.approx(
        [11, 6, 12, 12], abs=0.02)


def test_barriers_run_back_to_back():
    # A token goes twice round four ranks, one hop a microsecond, and each rank's calls abut.
    assert reported("flow", "osu", "barrier,double_ring,4,0") >= 8


def on_node(properties, *call, engine="flow"):
    write_cluster("p.xml", 2, 'core="4" loopback_bw="10GBps" loopback_lat="1us"', NO_OVERHEADS,
                  {f"collsim/{key}": value for key, value in
                   {"sockets": 2, "copy-rate": "1e6GBps", **properties}.items()})
    return rows("run", *call, "--platform", "p.xml", "--engine", engine, "--jobs", 1)[0]


def test_ranks_may_alternate_between_sockets():
    chain = ("bcast", "--algorithm", "pipeline", "--ranks", 4, "--ppn", 4, "--size", 8)
    far = {"cross-socket-latency": "5us"}
    assert on_node(far, *chain)["time_us"] == pytest.approx(1 + 5 + 1, abs=0.01)
    for engine in ("flow", "smpi"):
        assert on_node({**far, "socket-chunk": 1}, *chain, engine=engine)["time_us"] == \
            pytest.approx(3 * 5, abs=0.01)


@pytest.mark.parametrize("properties, copy_us", [
    ({}, 100), ({"cross-socket-rate": "5GBps"}, 200), ({"cross-socket-bandwidth": "5GBps"}, 400)])
def test_messages_between_sockets_are_slower_and_share_a_link(properties, copy_us):
    fan = ("bcast", "--algorithm", "basic_linear", "--ranks", 4, "--ppn", 4, "--size", 10 ** 6)
    assert on_node(properties, *fan)["time_us"] == pytest.approx(3 + copy_us, abs=0.01)


@pytest.mark.parametrize("collective, algorithm, saved", [
    ("allgather", "ring", 2), ("gather", "basic_linear", 2), ("bcast", "basic_linear", 0)])
def test_only_blocking_sends_skip_the_handshake(collective, algorithm, saved):
    call = (collective, "--algorithm", algorithm, "--ranks", 2, "--size", "128K")
    plain = on_node({}, *call)["time_us"]
    assert plain - on_node({"blocking-eager-limit": "256K"}, *call)["time_us"] == pytest.approx(
        saved, abs=0.01)
    assert on_node({"blocking-eager-limit": "128K"}, *call)["time_us"] == plain


def test_smpi_says_what_it_leaves_out():
    write_cluster("p.xml", 2, properties={"collsim/blocking-eager-limit": "256K"})
    assert "leaves out collsim/blocking-eager-limit" in collsim(
        "run", "barrier", "--algorithm", "bruck", "--ranks", 2, "--platform", "p.xml", "--engine",
        "smpi").stderr
