#!/usr/bin/python3
"""Repeats the figures of docs/validation.md on measurements that correct a simulation.

    validate_corrections.py MEASUREMENTS -o FOLDER [--seeds 20] [--platform XML] [-- OPTIONS]

Tunes Summit for 512 ranks from its rows up to 64, and scores the table's choices on its rows at
512. Then adds 30 of those, as `collsim confirm` picks them or at random. Without --platform, the
platform is calibrated on the rows up to 64 ranks. Words after -- go to `collsim tune`.
"""
import argparse
import csv
import json
import random
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import validate
import validate_machines
from validate import Row
from validate_machines import LIBRARY

CASES = 30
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

    def tune(self, name: str, known: Sequence[Row]) -> Path:
        """One table, joined from a run for each collective."""
        path, tables = self.folder / f"{name}.json", []
        for collective in sorted({row["collective"] for row in self.scored}):
            measured = validate_machines.write(
                self.folder / "known.csv",
                [row for row in known if row["collective"] == collective])
            validate.collsim("tune", collective, "--platform", str(self.platform), *SPACE,
                             *self.scope(collective), "--measured", measured, *self.for_tune,
                             "-o", str(path))
            tables.append(json.loads(path.read_text()))
        joined = {key: [each for table in tables for each in table[key]]
                  for key in ("rows", "timings")}
        path.write_text(json.dumps({**tables[0], **joined}))
        return path

    def measurement(self, table: Row, cell: Cell, algorithm: str) -> Row | None:
        """The default was not measured itself, so the algorithm that it runs stands for it."""
        if algorithm == "default":
            algorithm = next(timing["runs"] for timing in table["timings"]
                             if cell_of(timing) == cell and timing["algorithm"] == "default")
        return next((row for row in self.scored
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


def compare_picks(study: Study, known: list[Row], first: Path, seeds: int) -> None:
    """Two tables are scored on the same cells: those in which neither was given a row."""
    picked = study.confirm(first)
    before, ours = study.losses(first), study.losses(study.tune("confirmed", known + picked))
    rest = set(ours) & set(before) - {cell_of(row) for row in picked}
    print(f"with {len(picked)} rows that confirm picked: {mean(ours, set(ours)):.3f} over all "
          f"{len(ours)} cells; {mean(ours, rest):.3f} over the other {len(rest)}, which had "
          f"{mean(before, rest):.3f}", flush=True)
    pairs = []
    for seed in range(seeds):
        drawn = random.Random(seed).sample(study.scored, CASES)
        theirs = study.losses(study.tune(f"random-{seed}", known + drawn))
        common = rest & set(theirs) - {cell_of(row) for row in drawn}
        pairs.append((mean(ours, common), mean(theirs, common)))
        print(f"with {CASES} random rows, seed {seed}: {mean(theirs, set(theirs)):.3f} over all "
              f"{len(theirs)} cells; {pairs[-1][1]:.3f} over the {len(common)} that neither "
              f"touched, where confirm has {pairs[-1][0]:.3f}", flush=True)
    if pairs:
        confirmed, by_chance = map(statistics.geometric_mean, zip(*pairs))
        print(f"on the rest: confirm {confirmed:.3f}, random {by_chance:.3f}; confirm is better "
              f"with {sum(one < other for one, other in pairs)} of {seeds} seeds")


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
    losses = study.losses(first)
    print(f"from the rows below {options.ranks} ranks: {mean(losses, set(losses)):.3f} over "
          f"{len(losses)} of {len({cell_of(row) for row in study.scored})} cells", flush=True)
    default = study.losses(first, "default")
    print(f"the library's default: {mean(default, set(default)):.3f} over {len(default)} cells")
    for collective in sorted({name for name, _ in losses}):
        own = {cell for cell in losses if cell[0] == collective}
        print(f"  {collective}: {mean(losses, own):.3f} over {len(own)} cells")
    compare_picks(study, known, first, options.seeds)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError, KeyError, csv.Error) as error:
        print(f"validate_corrections.py: {error}", file=sys.stderr)
        sys.exit(2)
