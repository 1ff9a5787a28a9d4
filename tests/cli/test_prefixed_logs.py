"""Benchmark output with something before each line reads as it does without."""
from pathlib import Path

import pytest

from harness import rows

TIMES = {8: 2.0, 512: 2.5, 32768: 10.25, 1048576: 200.0}
LOGS = {
    "osu": ["# OSU MPI Latency Test v7.1", "# Size       Latency (us)",
            *(f"{size:<10}{time:>12.2f}" for size, time in TIMES.items())],
    "imb": ["# Benchmarking PingPong", "       #bytes #repetitions      t[usec]   Mbytes/sec",
            *(f"{size:>13}{1000:>13}{time:>13.2f}{size / time:>13.2f}"
              for size, time in TIMES.items())],
    "csv": ["collective,algorithm,ranks,bytes,time_us",
            *(f"pingpong,between-nodes,2,{size},{time}" for size, time in TIMES.items())]}
PREFIXES = ["2024-05-01T10:00:{n:02}.123Z ", "[{n:>4}.50] ", "node01:", "17145576{n:02} ",
            "[1,0]<stdout>:", "May  1 10:00:{n:02} login-2 job[41]: ", "#8 0.{n} ", "bench  | "]


def measured(lines):
    Path("log.txt").write_text("\n".join(lines) + "\n")
    found = rows("calibrate", "log.txt", "--hosts", 2, "--jobs", 1, "-o", "p.xml")
    return {row["bytes"]: row["measured_us"] for row in found}


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_prefix_is_ignored(log, prefix):
    assert measured(prefix.format(n=n) + line for n, line in enumerate(LOGS[log], 7)) == TIMES


def test_hosts_may_have_unlike_names():
    hosts = ["a1:", "gpu-2.lab:"] * 3
    assert measured(f"{host} {line}" for host, line in zip(hosts[1:] + hosts, LOGS["imb"])) == TIMES


def test_text_before_the_heading_alone_takes_nothing_from_the_rows():
    assert measured(["starting" + LOGS["imb"][1], *LOGS["imb"][2:]]) == TIMES
