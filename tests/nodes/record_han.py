#!/usr/bin/python3
"""Records the traffic of Open MPI 5's defaults on several hosts, as JSON lines."""
import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Case = dict[str, Any]

VECTORS = [1, 3, 700, 8192, 8195, 20000]
BLOCKS = [1, 100, 3000]
COUNTS = {"allreduce": VECTORS, "bcast": VECTORS, "reduce": VECTORS, "allgather": BLOCKS,
          "gather": BLOCKS, "scatter": BLOCKS, "barrier": [0], "reduce_scatter_block": [20000]}
ROOTED = {"bcast", "gather", "reduce", "scatter"}
HAVE_SIMPLE = ["allreduce", "bcast", "reduce"]


def draw(collective: str, options: argparse.Namespace, generator: random.Random) -> Case:
    """One case in five lacks a rank, so that its nodes are unequal."""
    nodes, ppn = generator.randint(2, options.hosts), generator.randint(2, options.ppn)
    ranks = nodes * ppn - (generator.random() < 0.2)
    return {"simple": options.simple, "collective": collective, "ranks": ranks, "ppn": ppn,
            "placement": generator.choice(["block", "cyclic"]),
            "count": generator.choice(COUNTS[collective]),
            "root": generator.randrange(ranks) * (collective in ROOTED)}


def record(options: argparse.Namespace, folder: Path) -> list[Case]:
    generator = random.Random(options.seed)
    cases = [draw(collective, options, generator)
             for collective in (HAVE_SIMPLE if options.simple else COUNTS)
             for _ in range(options.cases * (len(COUNTS[collective]) + 2) // 8)]
    (folder / "cases").write_text("".join(
        "{collective} {ranks} {ppn} {cyclic:d} {count} {root}\n".format(
            cyclic=case["placement"] == "cyclic", **case) for case in cases))
    subprocess.run([options.mpicc, Path(__file__).with_name("traffic.c"), "-o", folder / "traffic"],
                   check=True)
    settings = {"OMPI_MCA_pml": "ob1,monitoring", "OMPI_MCA_pml_monitoring_enable": "1"}
    if options.simple:
        settings |= {f"OMPI_MCA_coll_han_use_{name}_algorithm": "simple" for name in HAVE_SIMPLE}
    output = subprocess.check_output(
        [*options.launcher, "env", *(f"{key}={value}" for key, value in settings.items()),
         folder / "traffic", folder / "cases", str(options.ppn)], text=True,
        stdin=subprocess.DEVNULL)
    lines = [line for line in output.splitlines() if line.startswith("[[")]
    return [{**case, "traffic": json.loads(line)} for case, line in zip(cases, lines, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mpicc", default="mpicc")
    parser.add_argument("--hosts", type=int, default=3)
    parser.add_argument("--ppn", type=int, default=3)
    parser.add_argument("--cases", type=int, default=16, help="for each of " + str(HAVE_SIMPLE))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--simple", action="store_true", help="han's simple variants")
    parser.add_argument("launcher", nargs="+", help="starts PPN consecutive ranks on each host")
    with tempfile.TemporaryDirectory() as scratch:
        for case in record(parser.parse_args(), Path(scratch)):
            print(json.dumps(case, separators=(",", ":")))


if __name__ == "__main__":
    main()
