"""`collsim calibrate`, `validate` and scripts/validate.py, on made-up machines and real files."""
import json
import math
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

from harness import COLLSIM, ROOT, collsim, refusal, rows, shared

SIZES = [1 << power for power in range(23)]


def network_us(size):
    """Eager below 16 KiB, then a handshake; 10 GB/s."""
    return 1.5 + size / 4000 if size < 16384 else 9 + size / 10000


def memory_us(size):
    return 0.3 + size / 8000 if size < 16384 else 0.8 + size / 20000


def table(time=network_us, header="bytes,time_us", line="{},{:.4f}", sizes=SIZES):
    return "\n".join([header, *(line.format(size, time(size)) for size in sizes)]) + "\n"


def bench_rows(collective, algorithm, time, sizes=SIZES):
    return table(time, "collective,algorithm,ranks,bytes,time_us",
                 f"{collective},{algorithm},2,{{}},{{:.6f}}", sizes)


def calibrate(*texts, options=()):
    names = [f"m{index}.txt" for index in range(len(texts))]
    for name, text in zip(names, texts):
        Path(name).write_text(text)
    return collsim("calibrate", *names, "--hosts", 16, "--jobs", 1, "-o", "p.xml", *options)


def one_way(sizes, *options):
    return [row["time_us"] for row in rows(
        "run", "bcast", "--algorithm", "basic_linear", "--ranks", 2, "--type", "char", "--jobs", 1,
        "--size", ",".join(map(str, sizes)), *(options or ("--platform", "p.xml")))]


def settings():
    return rows("platform", "--describe", "p.xml")[0]["settings"]


UNSEEN = [3, 700, 5000, 20000, 300000, 9000000]


@pytest.mark.parametrize("topology", ["crossbar", "fat-tree", "torus", "dragonfly"])
def test_predicts_sizes_that_were_not_measured(topology):
    said = calibrate(table(), options=("--topology", topology))
    assert "warning" not in said.stderr and "median error 0." in said.stdout
    assert one_way(UNSEEN) == pytest.approx([network_us(size) for size in UNSEEN], rel=0.005)
    assert 8192 < int(settings()["smpi/send-is-detached-thresh"]) <= 16384


def test_every_format_gives_one_platform():
    imb = "#bytes #repetitions t[usec] Mbytes/sec"
    few = SIZES[::2]
    calibrate(table(sizes=few))
    expected = Path("p.xml").read_text()
    for text in (
        table(header="# OSU MPI Latency Test v7.1\n# Size  Latency (us)\n# Datatype: MPI_CHAR.",
              line="0: {}   {:.4f}", sizes=few),
        table(header=f"mpirun: 2 ranks\n# Benchmarking PingPong\n{imb}", line=" {} 1000 {:.4f} 9.9",
              sizes=few) + table(memory_us, f"# Benchmarking Bcast\n{imb}", "{} 10 {:.2f} 1"),
        table(header="", line="{} {:.4f}", sizes=few),
        table(lambda size: round(network_us(size), 4) / 1000, "Size (B);Time (ms)", "{};{:.7f}",
              few).replace(".", ","),
        table(lambda size: 2 * round(network_us(size), 4), "bytes,rtt_us", sizes=few),
        bench_rows("pingpong", "between-nodes", lambda size: round(network_us(size), 4), few),
    ):
        calibrate(text)
        assert Path("p.xml").read_text() == expected, text


def test_within_and_between_with_model_and_plot():
    Path("within.csv").write_text(table(memory_us))
    calibrate(table(), options=("--within", "within.csv", "--model", "m.json", "--plot", "f.svg"))
    for machine in (("--platform", "p.xml"), ("--model", "m.json")):
        for ppn, time in ((1, network_us), (2, memory_us)):
            assert one_way(UNSEEN, *machine, "--ppn", ppn) == pytest.approx(
                [time(size) for size in UNSEEN], rel=0.005)
    assert "within node" in Path("f.svg").read_text()


@pytest.mark.parametrize("options", [
    ("--cache-size", "1M", "--cache-speedup", 3),
    ("--intra-send-overhead", "20ns", "--rendezvous-overhead", "1us", "--sockets", 2),
    ("--ports", 2, "--bandwidth", "200Gbps", "--flow-limit", "80Gbps"),
    ("--send-overhead", "100ns", "--receive-overhead", "300ns", "--loopback-latency", "50ns"),
], ids=lambda options: options[0])
def test_the_pingpongs_come_back_whatever_is_stated_of_the_node(options):
    Path("within.csv").write_text(table(memory_us))
    calibrate(table(), options=("--within", "within.csv", "--cores", 2, *options))
    for ppn, time in ((1, network_us), (2, memory_us)):
        assert one_way(UNSEEN, "--platform", "p.xml", "--ppn", ppn) == pytest.approx(
            [time(size) for size in UNSEEN], rel=0.005)


def test_a_pingpong_without_a_step_leaves_room_for_the_handshake():
    calibrate(table(lambda size: 2 + size / 10000))
    assert one_way([8, 1 << 16]) == pytest.approx([2.0008, 8.5536], rel=0.012)


def test_a_stated_latency_gets_its_handshake():
    calibrate("size,Bandwidth (GB/s)\n1M,8\n4M,8\n",
              options=("--latency", "5us", "--send-overhead", 0, "--receive-overhead", 0))
    assert one_way([800, 80000]) == pytest.approx([10.1, 3 * 10 + 10], abs=0.01)


def eager_limit_gain(ranks=16):
    """How many times as fast an alltoall is at the eager limit as 8 bytes below it."""
    limit = int(settings()["smpi/send-is-detached-thresh"])
    below, at = (row["time_us"] for row in rows(
        "run", "alltoall", "--algorithm", "linear", "--ranks", ranks, "--type", "char", "--jobs", 1,
        "--size", f"{limit - 8},{limit}", "--platform", "p.xml"))
    return below / at


@pytest.mark.parametrize("time", [
    lambda size: 1.5 + size / 2000 if size < 8192 else 8 + size / 25000,
    lambda size: 1 + size / 3000 if size < 16384 else 8 + size / 25000])
def test_an_alltoall_gains_little_at_the_eager_limit(time):
    calibrate(table(time))
    assert eager_limit_gain() < 1.7


def test_outliers_are_named_and_left_out():
    said = calibrate(table(lambda size: network_us(size) * (7 if size in (1, 1 << 18) else 1)))
    assert said.stderr.count("an outlier") == 2 and "at 262144 bytes" in said.stderr
    assert one_way([1, 1 << 18]) == pytest.approx([network_us(1), network_us(1 << 18)], rel=0.005)


def test_osu_bw_gives_the_overhead():
    bandwidth = table(lambda size: size / max(0.125, size / 10000),
                      "# OSU MPI Bandwidth Test v5.8\n# Size Bandwidth (MB/s)", "{} {:.2f}")
    calibrate(table(), bandwidth)
    # Of 0.125 us a message, a 64th of two latencies is the window's start and its reply.
    assert 0.07e-6 < float(settings()["smpi/os"].split(":")[1]) < 0.13e-6
    assert one_way([8]) == pytest.approx([network_us(8)], rel=0.005)
    assert "--latency" in refusal("calibrate", "m1.txt", "--hosts", 2, "-o", "q.xml")


@pytest.mark.parametrize("slow_from, expected", [(1 << 20, "1M"), (math.inf, None)])
def test_a_measured_exchange_beats_the_guess(slow_from, expected):
    exchange = bench_rows("exchange", "between-nodes",
                          lambda size: network_us(size) * (1.9 if size >= slow_from else 1))
    calibrate(table(), exchange, options=("--transport", "tcp"))
    assert settings().get("collsim/serial-exchange") == expected


@pytest.mark.parametrize("unit, rate", [("(Gb/s)", 1e9), ("[GB/s]", 8e9), ("Gbit/s", 1e9)])
def test_bandwidth_in_bits_or_bytes(unit, rate):
    calibrate(f"size,Bandwidth {unit}\n1M,8\n4M,8\n", options=("--latency", "1us"))
    assert one_way([1 << 28]) == pytest.approx([(1 << 28) / rate * 1e6], rel=0.001)


def test_validate_reads_what_run_writes():
    calibrate(table())
    machine = ("--platform", "p.xml", "--jobs", 1, "--ppn", 2)
    Path("run.csv").write_text(collsim(
        "run", "allreduce", "--algorithm", "ring,default:openmpi-4.1", "--ranks", 6,
        "--size", "48K", *machine, "--format", "csv").stdout)
    assert [row["error_percent"] for row in rows("validate", "run.csv", *machine)] == [0, 0]


def test_a_slow_network_is_taken_for_tcp():
    assert "TCP" in calibrate(table(lambda size: 30 + size / 1200)).stderr
    assert settings()["collsim/serial-exchange"] == "64K"


def number(key):
    return float(re.match(r"[\d.]+", settings()[f"collsim/{key}"])[0])


def test_local_rates_and_the_cache():
    def local_us(rate):
        """The first 4 MiB of an array go three times as fast."""
        return lambda size: (size - min(size, 1 << 22) * 2 / 3) / rate

    sizes = [1 << power for power in range(10, 27)]
    said = calibrate(table(), bench_rows("copy", "default", local_us(8000), sizes),
                     bench_rows("reduce_local", "default", local_us(3000), sizes)).stderr
    assert [number(key) for key in ("copy-rate", "reduce-rate", "cache-speedup")] == pytest.approx(
        [8, 3, 3], rel=0.03)
    assert "add collsim-bench copy" not in said
    assert "add collsim-bench copy" in calibrate(table()).stderr


def many_pairs():
    """One pair gets 10 GB/s, and all together 24."""
    return "level,pairs,bytes,time_us\n" + "".join(
        f"network,{pairs},{size},{max(network_us(size), pairs * size / 24000)}\n"
        for pairs in (1, 2, 8, 16) for size in SIZES)


def test_many_pairs_give_the_card_and_one_pair_a_flow_limit():
    assert "osu_mbw_mr" in calibrate(table()).stderr
    found = re.search(r"the card's rate over that: ([\d.]+)", calibrate(many_pairs()).stderr)
    assert found and float(found[1]) == pytest.approx(2.4, rel=0.01)
    assert number("flow-limit") == pytest.approx(10, rel=0.01)
    assert settings()["smpi/bw-factor"] == "0:1"
    assert one_way(UNSEEN) == pytest.approx([network_us(size) for size in UNSEEN], rel=0.005)


def test_a_slow_range_of_one_flow_occupies_no_link():
    def slow_us(size):
        return 9 + size / 500 if 16384 <= size < 1 << 18 else network_us(size)

    calibrate(table(slow_us), options=("--cores", 16))
    assert one_way([1 << 16]) == pytest.approx([slow_us(1 << 16)], rel=0.01)
    exchange = rows("run", "allgather", "--algorithm", "ring", "--ranks", 32, "--ppn", 16, "--size",
                    "64K", "--placement", "cyclic", "--platform", "p.xml", "--engine", "flow")
    # In each of 31 steps, 16 messages take 105 us of the link; at 500 MB/s they would take 2,100.
    assert exchange[0]["time_us"] < 31 * 300


def test_results_beyond_the_validated_range_say_so():
    calibrate(collectives_table())
    found = settings()
    assert found["collsim/validated-ranks"] == "4..8" and found["collsim/validated-ppn"] == "1..1"
    assert 0 <= float(found["collsim/validated-error"]) < 10
    within, beyond = rows("run", "allreduce", "--algorithm", "ring", "--ranks", "8,9", "--size",
                          "1K", "--platform", "p.xml")
    assert "note" not in within and "validated ranks 4..8" in beyond["note"]
    assert "2..64" in refusal("run", "barrier", "--ranks", 2, "--platform", "p.xml",
                              "--cfg", "collsim/validated-ranks:many")


@pytest.mark.parametrize("text, warning", [
    (table(memory_us), "shared a node"),
    (table(lambda size: network_us(size) / 100, sizes=SIZES[:14]), "in microseconds?"),
    (table(sizes=SIZES[:14]), "largest message"),
    (table(sizes=SIZES[15:]), "smallest message"),
    (table() + table(lambda size: 4 * network_us(size)), "different networks"),
    (table(lambda size: 50 + max(size - 8192, 0) / 12), "burst"),
], ids=lambda value: value[-30:])
def test_suspect_input_is_warned_of(text, warning):
    assert warning in calibrate(text).stderr


@pytest.mark.parametrize("text, message", [
    ("", "is empty"),
    ("bytes,time_us\n8,1\n", "two message sizes"),
    ("bytes,time_us\n8,1\n16,-1\n", "m.txt:3"),
    (table(lambda size: network_us(size) / 1e6, line="{},{:.12f}"), "m.txt:2: column time_us"),
    ("bytes,colour\n8,1\n", "no column of times"),
    (table(sizes=SIZES[:6]), "--bandwidth"),
    (table(lambda size: 1e7 / (size + 1e4)), "fall"),
    (table(header="# OSU MPI Allreduce Latency Test v5\n# Size Avg Latency(us)", line="{} {}"),
     "Allreduce"),
    ("collective,algorithm,ranks,bytes,time_us\nbcast,binomial,4,8,3\n", "needs 4 timings"),
    ("size,bandwidth (gb/s)\n8,1\n", "bits or bytes"),
    ("collective,algorithm,ranks,bytes,type,time_us\nbcast,binomial,4,12,double,3\n",
     "12 bytes are not a whole number of double"),
    ("collective,algorithm,ranks,bytes,time_us\nbcats,binomial,4,8,3\n", "m.txt:2"),
    ("system,collective,algorithm,ranks,bytes,time_us\na,bcast,binomial,4,8,3\n"
     "b,bcast,binomial,4,8,3\n", "--select system="),
], ids=lambda value: value[-30:])
def test_refusals(text, message):
    Path("m.txt").write_text(text)
    assert message in refusal("calibrate", "m.txt", "--hosts", 4, "-o", "p.xml")
    assert not Path("p.xml").exists()


def test_never_overwrites_the_measurements():
    Path("m.txt").write_text(table())
    assert "overwrite" in refusal("calibrate", "m.txt", "--hosts", 4, "-o", "./m.txt")
    assert Path("m.txt").read_text() == table()


def collectives_table(runs=("a",)):
    """Hand formulas for 5 us and 2 GB/s between nodes, and reductions at 1 GB/s."""
    lines = ["run,collective,algorithm,ranks,total_bytes,median_us"]
    for run in runs:
        for ranks, size in ((4, 64), (8, 64), (8, 1 << 15), (4, 1 << 24), (8, 1 << 23)):
            lines += [f"{run},allgather,ring,{ranks},{size},"
                      f"{(ranks - 1) * (5 + size / ranks / 2000)}",
                      f"{run},allreduce,recursive_doubling,{ranks},{size},"
                      f"{math.log2(ranks) * (5 + size / 2000 + size / 1000)}"]
    return "\n".join(lines) + "\n"


def test_fits_to_collectives_and_predicts_another():
    calibrate(collectives_table())
    for size in (8, 1 << 22):
        simulated = rows("run", "reduce", "--algorithm", "binomial", "--ranks", 16, "--size", size,
                         "--platform", "p.xml", "--jobs", 1)[0]["time_us"]
        # Ten rows do not rule out the usual cache, which speeds up a part of each reduction.
        assert simulated == pytest.approx(4 * (5 + size / 2000 + size / 1000), rel=0.15)


def test_a_fit_to_collectives_alone_gains_little_at_the_eager_limit():
    """No row is near the limit, and the small ones cost much by the byte."""
    calibrate(bench_rows("bcast", "basic_linear", network_us, (8, 1024, 4096, 1 << 22)),
              options=("--eager-limit", "32K", "--bandwidth", "200Gbps"))
    assert eager_limit_gain() < 1.7


def test_a_fit_to_collectives_alone_gains_little_at_the_limit_within_a_node():
    lines = [f"bcast,basic_linear,2,2,{size},{0.3 + size / (1000 if size < 32768 else 20000)}"
             for size in (8, 1024, 4096, 1 << 22)]
    calibrate("\n".join(["collective,algorithm,ranks,ppn,bytes,time_us", *lines]) + "\n",
              options=("--intra-eager-limit", "32K", "--cores", 8, "--latency", "1us",
                       "--bandwidth", "100Gbps"))
    below, at = (row["time_us"] for row in rows(
        "run", "alltoall", "--algorithm", "linear", "--ranks", 8, "--ppn", 8, "--type", "char",
        "--jobs", 1, "--size", "32760,32768", "--platform", "p.xml"))
    assert below < 1.7 * at


def test_the_script_scores_errors_and_choices():
    collsim("platform", "crossbar", "--hosts", 4, "--bandwidth", "8Gbps", "--latency", "0",
            "-o", "p.xml")
    # Simulated, the ring sends 1.5 vectors and the other two; measured, the ring is 1.5x slower.
    Path("m.csv").write_text("collective,algorithm,ranks,bytes,time_us\n"
                             "allreduce,ring,4,8M,30000\nallreduce,recursive_doubling,4,8M,20000\n"
                             "allreduce,unheard_of,4,8M,90000\n")
    printed = subprocess.run(
        [sys.executable, ROOT / "scripts" / "validate.py", "score", "m.csv", "--platform", "p.xml",
         "--jobs", "1", "-o", "r.json"], check=True, capture_output=True, text=True,
        env={**os.environ, "COLLSIM": COLLSIM})
    assert "our choice over the measured best: 1.500" in printed.stdout
    assert "over 2 of 3 times" in printed.stdout and "unheard_of" in printed.stderr
    ring = json.loads(Path("r.json").read_text())[0]
    assert ring["error_percent"] == pytest.approx(100 * (ring["time_us"] / 30000 - 1), abs=0.01)


def median_error(found):
    return statistics.median(abs(row["error_percent"]) for row in found)


def test_real_pingpongs_come_back():
    for path in sorted(shared("measurements/pingpong").iterdir()):
        found = rows("calibrate", path, "--hosts", 2, "--jobs", 1, "-o", "p.xml")
        assert len(found) >= 12 and median_error(found) < 5, path


def test_the_shaped_cluster_is_predicted_from_its_pingpong():
    collsim("calibrate", shared("measurements/pingpong/shaped-cluster.csv"), "--hosts", 8,
            "-o", "p.xml")
    validate = ("validate", shared("measurements/shaped-cluster.csv"), "--platform", "p.xml",
                "--library", "openmpi-4.1", "--jobs", 1)
    assert median_error(rows(*validate)) < 10
    assert median_error(rows(*validate, "--select", "algorithm=pipeline:segment=8192",
                             "--cfg", "collsim/send-queue:no")) > 100
