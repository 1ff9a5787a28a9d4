"""What keeps results the same from SimGrid 3.32 to 4.0."""
import subprocess
import sys
from pathlib import Path

import pytest
from harness import COLLSIM, ROOT, collsim, refusal, rows, write_cluster

SELF_TEST = [sys.executable, ROOT / "scripts" / "simgrid_self_test.py"]
PING = ["run", "bcast", "--algorithm", "basic_linear", "--type", "char", "--ranks", 2,
        "--size", 984, "--send-overhead", 0, "--receive-overhead", 0, "--platform"]


def test_the_self_test_passes():
    assert "all 14 known times" in subprocess.check_output([*SELF_TEST, COLLSIM], text=True)


def test_the_self_test_refuses_a_simgrid_that_drops_an_overhead():
    faulty = Path("faulty").resolve()
    faulty.write_text(f'#!/bin/sh\nexec "{COLLSIM}" "$@" --cfg smpi/or:0:0:0\n')
    faulty.chmod(0o755)
    done = subprocess.run([*SELF_TEST, faulty], text=True, capture_output=True)
    assert done.returncode == 1
    assert "empty messages on smpi: 2.432 us in place of 2.832" in done.stderr


@pytest.mark.parametrize("engine", ["smpi", "flow"])
def test_factors_by_size_under_the_keys_of_a_later_simgrid(engine):
    platform = write_cluster("p.xml", config={"network/latency-factor": "0:2;500:3",
                                              "network/bandwidth-factor": "0:0.5"})
    assert rows(*PING, platform, "--engine", engine)[0]["time_us"] == pytest.approx(3 + 0.16)


def test_a_factor_that_the_model_does_not_read():
    platform = write_cluster("p.xml", config={"network/latency-factor": "2"})
    assert "set smpi/lat-factor to 0:2" in collsim(*PING, platform).stderr
    assert rows(*PING, platform)[0]["time_us"] == pytest.approx(1.08)
    assert rows(*PING, platform, "--network-model", "CM02")[0]["time_us"] == pytest.approx(2.08)
    assert "takes one number" in refusal(*PING, platform, "--network-model", "CM02",
                                         "--cfg", "network/latency-factor:0:2")
