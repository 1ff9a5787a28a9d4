#!/usr/bin/python3
"""The SMPI engine against a bare program under smpirun, and its growth with the rank count."""
import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from measuring import Measurement, measure

ROOT = Path(__file__).resolve().parents[2]
NETWORK = ["smpi/bw-factor", "smpi/lat-factor", "network/crosstraffic", "network/TCP-gamma",
           "smpi/os", "smpi/ois", "smpi/or", "smpi/async-small-thresh",
           "smpi/send-is-detached-thresh"]
TUNED = ["--cfg=smpi/simulate-computation:no", "--cfg=smpi/async-small-thresh:65536"]
NODES: dict[str, list[str]] = {"without a node": [],
                               "with a node": ["--cfg", "collsim/memory-bandwidth:100GBps"]}
CROSSBAR = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-{last}" speed="1Gf" bw="100Gbps" lat="1us"/>
</platform>
"""


def doubling(collsim: str, ranks: int, repeats: int, node: str) -> Measurement:
    Path("crossbar.xml").write_text(CROSSBAR.format(last=ranks - 1))
    return measure(repeats, collsim, "run", "allreduce", "--algorithm", "recursive_doubling",
                   "--platform", "crossbar.xml", "--ranks", str(ranks), "--size", "8", "--no-cache",
                   "--format", "json", *NODES[node])


def against_smpirun(collsim: str, ranks: int, repeats: int) -> None:
    ours = {node: doubling(collsim, ranks, repeats, node) for node in NODES}
    settings = json.loads(ours["without a node"].output)[0]["settings"]
    network = [f"--cfg={key}:{settings[key]}" for key in NETWORK]
    source = Path(__file__).with_name("bare_doubling.c")
    subprocess.run(["smpicc", "-O2", "-o", "bare", str(source)], check=True)
    for name, options in ("its defaults", network), ("no simulated computation", network + TUNED):
        bare = measure(repeats, "smpirun", "-np", str(ranks), "-platform", "crossbar.xml", *options,
                       "--log=root.thresh:error", "./bare").seconds
        print(f"{ranks} ranks, smpirun with {name}: {bare:.1f} s")
        for node, cost in ours.items():
            print(f"  collsim {node}: {cost.seconds:.1f} s, {bare / cost.seconds:.2f}x less")


def growth(collsim: str, ranks: int, repeats: int) -> None:
    for node in NODES:
        small, large = (doubling(collsim, count, repeats, node) for count in (ranks // 4, ranks))
        for count, cost in (ranks // 4, small), (ranks, large):
            print(f"{count} ranks {node}: {cost.seconds:.1f} s, {cost.gigabytes:.2f} GB")
        print(f"four times the ranks take {large.seconds / small.seconds:.2f}x the time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--collsim", type=Path, default=ROOT / "build" / "collsim")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--most-ranks", type=int, default=65536,
                        help="where the growth is measured; 0 leaves that out")
    options = parser.parse_args()
    collsim = str(options.collsim.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        against_smpirun(collsim, 4096, options.repeats)
        if options.most_ranks:
            growth(collsim, options.most_ranks, options.repeats)


if __name__ == "__main__":
    main()
