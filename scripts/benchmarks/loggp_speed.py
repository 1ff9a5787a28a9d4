#!/usr/bin/python3
"""The loggp engine's CPU time against LogGOPSim's and smpirun's, and its memory at a million ranks.

Every message has 8 bytes. Each figure is the best of the repeats, for the whole command.
"""
import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import Measurement, measure

ROOT = Path(__file__).resolve().parents[2]
TEXTBOOK = str(ROOT / "examples" / "textbook-loggp.json")
RING_RANKS, DOUBLING_RANKS, MILLION_RANKS = 1024, 65536, 1048577

Exchanges = Callable[[int, int], Iterator[tuple[int, int]]]


def allreduce(options: argparse.Namespace, algorithm: str, ranks: int, model: str) -> Measurement:
    return measure(options.repeats, options.collsim, "run", "allreduce", "--algorithm", algorithm,
                   "--ranks", str(ranks), "--count", str(ranks if algorithm == "ring" else 1),
                   "--engine", "loggp", "--model", model, "--no-cache", "--format", "json")


def ring(rank: int, ranks: int) -> Iterator[tuple[int, int]]:
    for _ in range(2 * (ranks - 1)):
        yield (rank + 1) % ranks, (rank - 1) % ranks


def doubling(rank: int, ranks: int) -> Iterator[tuple[int, int]]:
    for bit in range(ranks.bit_length() - 1):
        yield rank ^ 1 << bit, rank ^ 1 << bit


def write_schedule(path: str, ranks: int, exchanges: Exchanges) -> None:
    """LogGOPSim's text format: each exchange waits for both halves of the one before."""
    with open(path, "w") as file:
        file.write(f"num_ranks {ranks}\n")
        for rank in range(ranks):
            file.write(f"rank {rank} {{\n")
            for step, (destination, source) in enumerate(exchanges(rank, ranks)):
                file.write(f"s{step}: send 8b to {destination} tag 0\n"
                           f"r{step}: recv 8b from {source} tag 0\n")
                if step > 0:
                    file.writelines(f"{later}{step} requires {earlier}{step - 1}\n"
                                    for later in "sr" for earlier in "sr")
            file.write("}\n")


def against_loggopsim(options: argparse.Namespace, algorithm: str, ranks: int,
                      exchanges: Exchanges) -> None:
    write_schedule("schedule.goal", ranks, exchanges)
    packing = measure(options.repeats, f"{options.loggopsim}/txt2bin", "-i", "schedule.goal", "-o",
                      "schedule.bin")
    theirs = measure(options.repeats, f"{options.loggopsim}/LogGOPSim", "-b", "-f", "schedule.bin")
    ours = allreduce(options, algorithm, ranks, TEXTBOOK)

    finish = re.search(r"Maximum finishing time at host \d+: (\d+)", theirs.output)
    if not finish or int(finish[1]) != round(json.loads(ours.output)[0]["time_us"] * 1000):
        raise SystemExit(f"the two simulated different things:\n{theirs.output}{ours.output}")
    pipeline = packing.seconds + theirs.seconds
    print(f"{algorithm}, {ranks} ranks, serial: collsim {ours.seconds:.2f} s; LogGOPSim "
          f"{theirs.seconds:.2f} s ({theirs.seconds / ours.seconds:.1f}x), with txt2bin "
          f"{pipeline:.2f} s ({pipeline / ours.seconds:.1f}x)", flush=True)


def against_smpirun(options: argparse.Namespace) -> None:
    subprocess.run(["smpicc", "-O2", "-o", "bare", str(Path(__file__).with_name("bare_ring.c"))],
                   check=True)
    theirs = measure(options.smpirun_repeats, "smpirun", "-np", str(RING_RANKS), "-platform",
                     "fitted.xml", "--log=root.thresh:error", "./bare")
    ours = allreduce(options, "ring", RING_RANKS, "fitted.json")
    print(f"ring, {RING_RANKS} ranks, fitted: collsim {ours.seconds:.2f} s; smpirun "
          f"{theirs.seconds:.1f} s ({theirs.seconds / ours.seconds:.0f}x)", flush=True)


def at_a_million(options: argparse.Namespace) -> None:
    ours = allreduce(options, "recursive_doubling", MILLION_RANKS, "fitted.json")
    print(f"recursive_doubling, {MILLION_RANKS} ranks, fitted: {ours.seconds:.1f} s, "
          f"{ours.gigabytes:.2f} GB", flush=True)


def against_earlier(options: argparse.Namespace) -> None:
    """Each with a model that it fitted itself, to a platform that it wrote itself."""
    earlier = argparse.Namespace(collsim=options.earlier, repeats=options.repeats)
    fit_crossbar(options.earlier, "earlier")
    for algorithm, ranks in [("ring", RING_RANKS), ("recursive_doubling", DOUBLING_RANKS + 1)]:
        for own, other in [(TEXTBOOK, TEXTBOOK), ("fitted.json", "earlier.json")]:
            ours = allreduce(options, algorithm, ranks, own).seconds
            theirs = allreduce(earlier, algorithm, ranks, other).seconds
            print(f"{algorithm}, {ranks} ranks, {Path(own).stem}: {ours:.2f} s, "
                  f"{ours / theirs:.2f} of the earlier build's", flush=True)


def fit_crossbar(collsim: str, name: str) -> None:
    for arguments in (["platform", "crossbar", "--hosts", str(RING_RANKS), "--bandwidth", "100Gbps",
                       "--latency", "1us", "-o", f"{name}.xml"],
                      ["fit", "--platform", f"{name}.xml", "-o", f"{name}.json"]):
        subprocess.run([collsim, *arguments], check=True, capture_output=True)


def absolute(path: str) -> str:
    return os.path.abspath(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--collsim", type=absolute, default=str(ROOT / "build" / "collsim"))
    parser.add_argument("--loggopsim", type=absolute, metavar="FOLDER",
                        help="where the programs LogGOPSim and txt2bin are")
    parser.add_argument("--earlier", type=absolute, metavar="COLLSIM", help="another build")
    parser.add_argument("--smpirun-repeats", type=int, default=3, help="each takes a minute")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        fit_crossbar(options.collsim, "fitted")
        if options.earlier:
            against_earlier(options)
        if options.loggopsim:
            against_loggopsim(options, "ring", RING_RANKS, ring)
            against_loggopsim(options, "recursive_doubling", DOUBLING_RANKS, doubling)
        else:
            print("no --loggopsim, so that comparison is left out")
        if options.smpirun_repeats > 0:
            against_smpirun(options)
        at_a_million(options)


if __name__ == "__main__":
    main()
