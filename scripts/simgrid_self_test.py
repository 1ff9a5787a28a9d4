#!/usr/bin/python3
"""Holds collsim's times against some worked out by hand, to tell whether its SimGrid can be
trusted. The build runs this on any SimGrid that collsim was not tested with.

Usage: simgrid_self_test.py COLLSIM
"""
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-2" speed="1Gf" bw="1GBps" lat="0.5us"/>
</platform>
"""
ENVELOPE = 16
PING = "bcast --algorithm basic_linear --type char --ranks 2 --size"
NO_OVERHEADS = "--send-overhead 0 --receive-overhead 0"


class KnownTime(NamedTuple):
    what: str
    arguments: str
    microseconds: float


def transfer(size: int) -> float:
    return (size + ENVELOPE) / 1000


# A route takes 1 us, and each overhead 0.2 us.
KNOWN_TIMES = [
    KnownTime("an eager message", f"{PING} 1000", 1.4 + transfer(1000)),
    KnownTime("a large message", f"{PING} 1000000 {NO_OVERHEADS}", 1 + transfer(1000000)),
    KnownTime("empty messages", "barrier --algorithm linear --ranks 2", 2 * (1.4 + transfer(0))),
    KnownTime("overheads by size", f"{PING} 8 --cfg smpi/os:100:1e-6:0;5000:3e-6:0",
              2.2 + transfer(8)),
    KnownTime("a shared link", f"{PING.replace('2', '3')} 1000000 {NO_OVERHEADS}",
              1 + 2 * transfer(1000000)),
    KnownTime("factors by size",
              f"{PING} 1000 --cfg smpi/lat-factor:0:2;500:3 --cfg smpi/bw-factor:0:0.5",
              3.4 + transfer(1000) / 0.5),
    KnownTime("the LV08 model", f"{PING} 1000 --network-model LV08", 13.41 + transfer(1000) / 0.97),
]


def complaint(collsim: str, platform: Path, engine: str, known: KnownTime) -> str | None:
    done = subprocess.run([collsim, "run", *known.arguments.split(), "--platform", platform,
                           "--engine", engine, "--no-cache", "--format", "json"],
                          capture_output=True, text=True)
    if done.returncode != 0:
        return f"{known.what} on {engine}: {(done.stderr or done.stdout).strip()}"
    simulated = json.loads(done.stdout)[0]["time_us"]
    if math.isclose(simulated, known.microseconds, rel_tol=1e-4):
        return None
    return f"{known.what} on {engine}: {simulated:g} us in place of {known.microseconds:g}"


def main(collsim: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        platform = Path(folder, "platform.xml")
        platform.write_text(PLATFORM)
        results = [complaint(collsim, platform, engine, known)
                   for engine in ("smpi", "flow") for known in KNOWN_TIMES]
    if any(results):
        print("This SimGrid gives collsim wrong times. Use SimGrid 3.32 or 4.0.",
              *filter(None, results), sep="\n  ", file=sys.stderr)
        return 1
    print(f"With this SimGrid, collsim gives all {len(results)} known times.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
