#!/usr/bin/python3
"""Repeats the figures of docs/validation.md on measurements that correct a simulation.

    validate_corrections.py MEASUREMENTS -o FOLDER [--seeds 20] [--platform XML] [-- OPTIONS]

Tunes Summit for 512 ranks from its rows up to 64, and scores the choices on its rows at 512, for
the preload's table and for Open MPI's rules. Then adds 30 of those rows, as `collsim confirm` picks
them or at random. Without --platform, the platform is calibrated on the rows up to 64 ranks. Words
after -- go to `collsim tune`.
"""
import argparse
import csv
import json
import random
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import validate
import validate_machines
from validate import Row
from validate_machines import LIBRARY

CASES = 30
OUTPUTS = {"preload": "--preload", "rules": "-o"}
# Open MPI's algorithms as they were measured, whichever calls they are safe for.
SPACE = (*LIBRARY, "--default-parameters", "--assume-commutative", "--assume-uniform-types")

Cell = tuple[str, int]  # a collective and a size
Losses = dict[Cell, float]


def cell_of(row: Row) -> Cell:
    return row["collective"], int(row["bytes"])


def bare(algorithm: str) -> str:
    return algorithm.removeprefix(f"{LIBRARY[1]}:").partition(":")[0]


@dataclass
class Study:
    platform: Path
    folder: Path
    scored: list[Row]  # all of one rank count and ppn
    for_tune: Sequence[str]

    def scope(self, collective: str) -> list[str]:
        """The ranks, sizes, type and algorithms that the collective is scored on."""
        own = [row for row in self.scored if row["collective"] == collective]
        sizes = [max(int(row["bytes"]), 1) for row in own]
        return ["--ranks", own[0]["ranks"], "--ppn", own[0]["ppn"], "--type", own[0]["type"],
                "--size", f"{min(sizes)}..{max(sizes)}",
                "--algorithm", ",".join(sorted({row["algorithm"] for row in own}))]

    def tune(self, name: str, known: Sequence[Row]) -> dict[str, Path]:
        """Each kind of table, joined from a run for each collective."""
        paths = {kind: self.folder / f"{name}-{kind}.json" for kind in OUTPUTS}
        parts: dict[str, list[Row]] = {kind: [] for kind in OUTPUTS}
        for collective in sorted({row["collective"] for row in self.scored}):
            measured = validate_machines.write(
                self.folder / "known.csv",
                [row for row in known if row["collective"] == collective])
            validate.collsim("tune", collective, "--platform", str(self.platform), *SPACE,
                             *self.scope(collective), "--measured", measured, *self.for_tune,
                             *(word for kind, option in OUTPUTS.items()
                               for word in (option, str(paths[kind]))))
            for kind, path in paths.items():
                parts[kind].append(json.loads(path.read_text()))
        for kind, tables in parts.items():
            joined = {key: [each for table in tables for each in table[key]]
                      for key in ("rows", "timings")}
            # Summit's rows have no default to hold a preload against.
            tables[0]["source"].pop("against", None)
            paths[kind].write_text(json.dumps({**tables[0], **joined}))
        return paths

    @cached_property
    def as_named(self) -> list[Row]:
        """Without the rows in which Open MPI ran another algorithm than the one that was forced."""
        path, kept = self.folder / "forced.json", []
        for forced in sorted({(row["collective"], row["algorithm"]) for row in self.scored}):
            own = [row for row in self.scored if (row["collective"], row["algorithm"]) == forced]
            path.write_text(json.dumps({
                "format": "collsim-table", "format_version": 2, "library": LIBRARY[1],
                "assume_commutative": True, "assume_uniform_types": True,
                "rows": [{"collective": forced[0], "element_bytes": 1, "min_ranks": 2,
                          "max_ranks": int(own[0]["ranks"]),
                          "rules": [{"min_bytes": 0, "algorithm": forced[1]}]}]}))
            runs = {cell_of(row): bare(row["algorithm"]) for row in validate.collsim(
                "select", str(path), forced[0], "--ranks", own[0]["ranks"], "--type",
                own[0]["type"], "--size", ",".join(row["bytes"] for row in own))}
            kept += [row for row in own if runs[cell_of(row)] == row["algorithm"]]
        return kept

    def measurement(self, table: Row, cell: Cell, algorithm: str) -> Row | None:
        """The default was not measured itself, so the algorithm that it runs stands for it."""
        if algorithm == "default":
            algorithm = next(timing["runs"] for timing in table["timings"]
                             if cell_of(timing) == cell and timing["algorithm"] == "default")
        return next((row for row in self.as_named
                     if cell_of(row) == cell and row["algorithm"] == bare(algorithm)), None)

    def losses(self, path: Path, instead: str = "") -> Losses:
        """The choice's measured time over the best. One that was not measured is left out."""
        table, losses = json.loads(path.read_text()), {}
        for cell in sorted({cell_of(row) for row in self.scored}):
            ranks = int(self.scored[0]["ranks"])
            row, = (row for row in table["rows"] if row["collective"] == cell[0]
                    and row["min_ranks"] <= ranks <= row["max_ranks"])
            rule = [rule for rule in row["rules"] if rule["min_bytes"] <= cell[1]][-1]
            if chosen := self.measurement(table, cell, instead or rule["algorithm"]):
                losses[cell] = float(chosen["time_us"]) / min(
                    float(row["time_us"]) for row in self.scored if cell_of(row) == cell)
        return losses

    def confirm(self, path: Path) -> list[Row]:
        """The first rows of a longer plan, as Summit's measurements lack some that it asks for."""
        table = json.loads(path.read_text())
        plan = validate.collsim("confirm", str(path), "--cases", str(2 * CASES),
                                "-o", str(self.folder / "plan.csv"))
        found = [self.measurement(table, cell_of(row), row["algorithm"]) for row in plan]
        return [row for at, row in enumerate(found) if row and row not in found[:at]][:CASES]


def mean(losses: Losses, cells: set[Cell]) -> float:
    return statistics.geometric_mean(losses[cell] for cell in cells)


def describe(kind: str, losses: Losses) -> None:
    by_collective = ", ".join(
        f"{name} {mean(losses, {cell for cell in losses if cell[0] == name}):.3f}"
        for name in sorted({name for name, _ in losses}))
    print(f"{kind}: {mean(losses, set(losses)):.3f} over {len(losses)} cells ({by_collective})",
          flush=True)


def compare_picks(study: Study, known: list[Row], first: dict[str, Path], seeds: int) -> None:
    """Tables are scored on the same cells: those in which none of them was given a row."""
    before = {kind: study.losses(path) for kind, path in first.items()}
    ours, rest = {}, {}
    for kind, path in first.items():
        picked = study.confirm(path)
        ours[kind] = study.losses(study.tune(f"confirmed-{kind}", known + picked)[kind])
        rest[kind] = set(ours[kind]) & set(before[kind]) - {cell_of(row) for row in picked}
        describe(f"{kind}, with {len(picked)} rows that confirm picked", ours[kind])
    scores: dict[str, list[list[float]]] = {kind: [] for kind in first}
    for seed in range(seeds):
        drawn = random.Random(seed).sample(study.scored, CASES)
        for kind, path in study.tune("random", known + drawn).items():
            theirs = study.losses(path)
            common = rest[kind] & set(theirs) - {cell_of(row) for row in drawn}
            scores[kind].append([*(mean(each[kind], common) for each in (before, ours)),
                                 mean(theirs, common), mean(theirs, set(theirs))])
            neither, confirmed, by_chance, in_all = map(statistics.geometric_mean,
                                                        zip(*scores[kind]))
            wins = sum(score[1] < score[2] for score in scores[kind])
            print(f"{kind}, {seed + 1} seeds: on the rest {neither:.3f} before, {confirmed:.3f} "
                  f"with confirm's rows and {by_chance:.3f} with random ones ({in_all:.3f} on all "
                  f"cells); confirm is better with {wins}", flush=True)


def main(words: list[str]) -> None:
    end = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measurements", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--platform", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--ranks", type=int, default=512, choices=(64, 512),
                        help="the rows to score, from those of fewer ranks")
    options = parser.parse_args(words[:end])
    options.output.mkdir(parents=True, exist_ok=True)
    summit = validate_machines.MACHINES["summit"]
    rows = summit.rows(options.measurements)
    known = [row for row in rows if int(row["ranks"]) < options.ranks]
    study = Study(options.platform or options.output / "summit.xml", options.output,
                  [row for row in rows if int(row["ranks"]) == options.ranks], words[end + 1:])
    if not options.platform:
        validate_machines.calibrate(summit, options.measurements, known, study.platform, [])
    first = study.tune("corrected", known)
    print(f"{len({cell_of(row) for row in study.scored})} cells at {options.ranks} ranks")
    describe("the library's default", study.losses(first["rules"], "default"))
    for kind, path in first.items():
        describe(kind, study.losses(path))
    compare_picks(study, known, first, options.seeds)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError, KeyError, csv.Error) as error:
        print(f"validate_corrections.py: {error}", file=sys.stderr)
        sys.exit(2)
