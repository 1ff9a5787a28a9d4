#!/usr/bin/python3
"""What tuning costs, how long its tables are, and how well they hold where nothing was sampled."""
import argparse
import json
import math
import os
import random
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
ELEMENT_BYTES = 8
COLLECTIVES = ["allreduce", "bcast"]
LIBRARY = "openmpi-5.0"


class Tuned(NamedTuple):
    path: Path
    table: dict[str, Any]
    seconds: float  # of CPU time

    def rules(self, collective: str = "") -> int:
        return sum(len(row["rules"]) for row in self.table["rows"]
                   if collective in ("", row["collective"]))


class Point(NamedTuple):
    collective: str
    ranks: int
    ppn: int
    elements: int

    def arguments(self) -> list[str]:
        return [self.collective, "--ranks", str(self.ranks), "--ppn", str(self.ppn),
                "--count", str(self.elements)]

    def __str__(self) -> str:
        return (f"{self.collective} on {self.ranks} ranks at ppn {self.ppn}, "
                f"{self.elements * ELEMENT_BYTES} B")


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Runner:
    """Runs one build of collsim. Each name has a cache of its own, which starts empty."""

    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.folder = folder

    def call(self, name: str, *arguments: str, quiet: bool = True) -> str:
        done = subprocess.run(
            [self.program, *arguments], stdout=subprocess.PIPE, text=True,
            stderr=subprocess.PIPE if quiet else None,
            env={**os.environ, "XDG_CACHE_HOME": str(self.folder / name)})
        if done.returncode != 0:
            raise SystemExit(done.stderr or f"failed: {' '.join(arguments)}")
        return done.stdout

    def tune(self, name: str, *arguments: str, quiet: bool = False) -> Tuned:
        path = self.folder / f"{name}.json"
        before = cpu_seconds()
        self.call(name, "tune", *arguments, "-o", str(path), quiet=quiet)
        return Tuned(path, json.loads(path.read_text()), cpu_seconds() - before)

    def times(self, point: Point, algorithms: str, platform: str, engine: str) -> list[float]:
        found = self.call("points", "run", *point.arguments(), "--algorithm", algorithms,
                          "--platform", platform, "--engine", engine, "--format", "json")
        return [float(row["time_us"]) for row in json.loads(found)]

    def fat_tree(self, bandwidth: float = 1, latency: float = 1) -> str:
        """64 nodes of 64 cores under a 2:1 fat tree, with its two figures scaled."""
        path = self.folder / f"fat-tree-{bandwidth}-{latency}.xml"
        self.call("points", "platform", "fat-tree", "--hosts", "64", "--cores", "64",
                  "--hosts-per-switch", "16", "--oversubscription", "2",
                  "--bandwidth", f"{100 * bandwidth}Gbps", "--latency", f"{300 * latency}ns",
                  "-o", str(path))
        return str(path)


def unsampled_points(table: dict[str, Any], how_many: int, seed: int) -> list[Point]:
    """Uniform in the ppn, in the nodes and in the logarithm of the size. No size was sampled."""
    source = table["source"]
    ppns = sorted({row["ppn"] for row in table["rows"]})
    unit = "nodes" if "min_nodes" in source else "ranks"
    low, high = (math.log(source[key] / ELEMENT_BYTES) for key in ("min_bytes", "max_bytes"))
    generator = random.Random(seed)
    points: list[Point] = []
    while len(points) < how_many:
        ppn = generator.choice(ppns)
        ranks = generator.randint(source[f"min_{unit}"], source[f"max_{unit}"])
        elements = round(math.exp(generator.uniform(low, high)))
        if elements.bit_count() > 1:
            points.append(Point(COLLECTIVES[len(points) % len(COLLECTIVES)],
                                ranks * (ppn if unit == "nodes" else 1), ppn, elements))
    return points


def print_worst(ratios: list[tuple[float, str]]) -> None:
    for ratio, where in sorted(ratios)[:-4:-1]:
        print(f"    {ratio - 1:+.1%} for {where}", flush=True)


def site(runner: Runner, options: argparse.Namespace) -> None:
    """One table for a whole site, and that table on machines that differ from its platform."""
    tuned = runner.tune("site", *COLLECTIVES, "--platform", runner.fat_tree(), "--library", LIBRARY,
                        "--nodes", options.nodes, "--ppn", "1,8,32,64", "--size", options.size)
    print(f"site: {tuned.seconds:.0f} CPU s (target: 600), {tuned.rules()} rules (160)", flush=True)
    machines = [(bandwidth, latency, runner.fat_tree(bandwidth, latency))
                for bandwidth in (0.75, 1.25) for latency in (0.75, 1.25)]
    ratios = []
    for index, point in enumerate(unsampled_points(tuned.table, options.points, options.seed)):
        bandwidth, latency, platform = machines[index // len(COLLECTIVES) % len(machines)]
        chosen, default = runner.times(point, f"table:{tuned.path},default:{LIBRARY}", platform,
                                       "flow")
        ratios.append((chosen / default, f"{point}, bandwidth x{bandwidth}, latency x{latency}"))
    gain = 1 / statistics.geometric_mean(ratio for ratio, _ in ratios)
    print(f"  at {len(ratios)} unsampled points on machines that are 25% off: {gain:.2f}x the "
          f"default's speed as a geometric mean; at worst {max(ratios)[0] - 1:+.1%} in time (15%)")
    print_worst(ratios)


def exact(runner: Runner, options: argparse.Namespace) -> None:
    """With the uncertainty off: against another build's CPU time, and against every candidate."""
    machine = ["--platform", options.platform]
    scope = [*COLLECTIVES, *machine, "--ranks", options.ranks, "--size", options.size]
    tuned = runner.tune("exact", *scope, "--uncertainty", "0")
    print(f"{options.platform}, {options.ranks} ranks, {options.size}: {tuned.seconds:.1f} CPU s, "
          f"{tuned.rules()} rules", flush=True)
    losses = []
    for point in unsampled_points(tuned.table, options.points, options.seed):
        every = runner.tune("points", *point.arguments(), *machine, "--exhaustive",
                            "--uncertainty", "0", quiet=True)
        best = min(every.table["timings"], key=lambda timing: float(timing["time_us"]))
        chosen, = runner.times(point, f"table:{tuned.path}", options.platform, "flow")
        losses.append((max(chosen / best["time_us"], 1), f"{point}, against {best['algorithm']}"))
    if losses:
        mean = statistics.geometric_mean(loss for loss, _ in losses)
        print(f"  loss at {len(losses)} unsampled points: {mean - 1:.2%} as a geometric mean "
              f"(target: 2%), {max(losses)[0] - 1:.1%} at worst (15%)")
        print_worst(losses)
    if options.against:
        other = Runner(options.against, runner.folder).tune("against", *scope, quiet=True)
        print(f"  the other build: {other.seconds:.1f} CPU s, {other.seconds / tuned.seconds:.1f} "
              f"times as much (target: 5)")


def all_pairs(runner: Runner, options: argparse.Namespace) -> None:
    """The collectives whose messages grow with the square of the ranks."""
    tuned = runner.tune("all-pairs", "alltoall", "allgather", "--platform", runner.fat_tree(),
                        "--nodes", "2..16", "--ppn", "64", "--size", options.blocks,
                        "--library", LIBRARY)
    print(f"all-pairs: {tuned.seconds:.0f} CPU s (target: 600), {tuned.rules()} rules")


def demo(runner: Runner, options: argparse.Namespace) -> None:
    """The table of scripts/demo."""
    subprocess.run([ROOT / "scripts" / "demo"], cwd=runner.folder, check=True, capture_output=True,
                   env={**os.environ, "COLLSIM": options.collsim})
    path = runner.folder / "demo" / "table.json"
    tuned = Tuned(path, json.loads(path.read_text()), 0)
    print("demo:", ", ".join(f"{tuned.rules(name)} rules for {name}" for name in COLLECTIVES),
          "(target: 30 each)")


BENCHMARKS = {"site": site, "exact": exact, "all-pairs": all_pairs, "demo": demo}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", nargs="+", choices=BENCHMARKS)
    parser.add_argument("--collsim", default=str(ROOT / "build" / "collsim"))
    parser.add_argument("--points", type=int, default=100, help="unsampled points to try")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the tables and caches here")
    parser.add_argument("--against", metavar="COLLSIM", help="exact: another build to time")
    parser.add_argument("--platform", default="fat-tree-100g", help="for exact")
    parser.add_argument("--ranks", default="2..128", help="for exact")
    parser.add_argument("--nodes", default="2..64", help="for site")
    parser.add_argument("--size", default="8..16M", help="for site and exact")
    parser.add_argument("--blocks", default="8..64K", help="all-pairs: the sizes of a block")
    options = parser.parse_args()
    for name in options.benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(options.keep or scratch).resolve()
            folder.mkdir(parents=True, exist_ok=True)
            BENCHMARKS[name](Runner(options.collsim, folder), options)


if __name__ == "__main__":
    main()
