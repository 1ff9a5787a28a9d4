#!/usr/bin/python3
"""Repeats the figures of docs/validation.md, and writes the bundled platforms of real machines.

    validate_machines.py score MEASUREMENTS summit leonardo -o FOLDER [--every 3] [-- OPTIONS]
    validate_machines.py bundle MEASUREMENTS summit -o platforms

MEASUREMENTS is the folder with pico.csv, shaped-cluster.csv, pingpong/ and many-core/. Words after
-- go to `collsim calibrate`, so that an effect can be held off.
"""
import argparse
import csv
import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import validate
from validate import Row

LIBRARY = ("--library", "openmpi-4.1")
PICO = "PICO's measurements (github.com/HLC-Lab/pico, MIT licence)"

# On Summit their inner algorithms came from rules older than those that collsim knows.
OLDER_RULES = {("allreduce", "nonoverlapping"), ("reduce_scatter", "non-overlapping"),
               ("allgather", "linear")}


def read(path: Path) -> list[Row]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write(path: Path, rows: Sequence[Row]) -> str:
    with open(path, "w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    return str(path)


def summit(folder: Path) -> list[Row]:
    return [row for row in read(folder / "many-core/summit.csv")
            if (row["collective"], row["algorithm"]) not in OLDER_RULES]


def pico(folder: Path, system: str) -> list[Row]:
    """In the columns of many-core/leonardo.csv."""
    rows = []
    for row in read(folder / "pico.csv"):
        whole = row["collective"] in ("allreduce", "bcast", "reduce")
        if row["system"] == system:
            rows.append({"collective": row["collective"], "algorithm": row["algorithm"],
                         "ranks": row["ranks"], "ppn": "1",
                         "bytes": int(row["total_bytes"]) // (1 if whole else int(row["ranks"])),
                         "type": "int", "time_us": row["median_us"], "low_us": "", "high_us": "",
                         "run": row["run"], "method": "pico"})
    # PICO rounds a vector down to whole elements on each rank.
    return [{**row, "bytes": int(row["bytes"]) // 4 * 4} for row in rows]


Split = tuple[list[Row], list[Row]]


def by_scale(rows: list[Row]) -> list[Split]:
    return [([row for row in rows if int(row["ranks"]) <= 64],
             [row for row in rows if int(row["ranks"]) > 64])]


def by_run(rows: list[Row]) -> list[Split]:
    return [([row for row in rows if row["run"] != run], [row for row in rows if row["run"] == run])
            for run in sorted({row["run"] for row in rows})]


def pairs_alone(rows: list[Row]) -> list[Split]:
    return [([], rows)]


@dataclass
class Machine:
    rows: Callable[[Path], list[Row]]
    splits: Callable[[list[Row]], list[Split]]  # into the rows to fit and those to score
    options: str  # what is published or assumed
    pairs: str = ""
    comment: str = ""  # of a bundled platform


MACHINES = {
    "summit": Machine(
        summit, by_scale,
        "--topology fat-tree --hosts 4608 --hosts-per-switch 18 --switches-per-group 16 "
        "--bandwidth 100Gbps --ports 2 --cores 42 --sockets 2 --routing adaptive --noise 2.5",
        "many-core/summit-pairs.csv",
        "Summit (ORNL), as Open MPI saw it in 2020 with UCX and knem. The hosts, their 42 usable "
        "cores and two ports, and the non-blocking fat tree are published figures; the size of a "
        "group is assumed. The rest is fitted to collectives measured by T. Naughton "
        "(github.com/naughtont3/ompi-collectives-tuning, BSD licence) and ping-pongs measured by "
        "A. Bienz (github.com/bienz2/BenchPress). See docs/validation.md."),
    "leonardo": Machine(
        lambda folder: pico(folder, "leonardo") + read(folder / "many-core/leonardo.csv"), by_run,
        "--topology fat-tree --hosts 3456 --hosts-per-switch 12 --switches-per-group 16 "
        "--bandwidth 200Gbps --cores 32 --sockets 1 --allocation scattered --noise 3", "",
        "The Booster partition of Leonardo (CINECA), as Open MPI 4.1 sees it. The hosts, cores and "
        "200 Gb/s are published figures. A fat tree is assumed in place of its Dragonfly+, which "
        f"SimGrid lacks. The rest is fitted to {PICO}. See docs/validation.md."),
    "mare_nostrum": Machine(
        lambda folder: pico(folder, "mare_nostrum"), by_run,
        "--topology fat-tree --hosts 1120 --hosts-per-switch 32 --switches-per-group 5 "
        "--bandwidth 200Gbps --cores 80 --sockets 2 --allocation scattered --noise 3", "",
        "The accelerated partition of MareNostrum 5 (BSC), as Open MPI 4.1 sees it with one of its "
        "four ports. The hosts, cores, seven islands and 200 Gb/s are published figures; the size "
        f"of a switch is assumed. The rest is fitted to {PICO} with one rank a node, so the node "
        "is only a plausible one. See docs/validation.md."),
    "orfeo": Machine(lambda folder: read(folder / "many-core/orfeo.csv"), pairs_alone,
                     "--hosts 2 --cores 24 --sockets 2", "many-core/orfeo-pairs.csv"),
    "shaped-cluster": Machine(lambda folder: read(folder / "shaped-cluster.csv"), pairs_alone,
                              "--hosts 8", "pingpong/shaped-cluster.csv"),
}


def calibrate(machine: Machine, folder: Path, rows: Sequence[Row], platform: Path,
              options: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        files = [str(folder / machine.pairs)] if machine.pairs else []
        files += [write(Path(scratch, "fitted.csv"), rows)] if rows else []
        validate.collsim("calibrate", *files, *LIBRARY, *machine.options.split(), *options,
                         "-o", str(platform))


def thin(rows: list[Row], every: int) -> list[Row]:
    sizes = sorted({int(row["bytes"]) for row in rows})[::-every]
    return [row for row in rows if int(row["bytes"]) in sizes]


def score(name: str, options: argparse.Namespace, for_calibrate: Sequence[str]) -> list[Row]:
    machine, scored = MACHINES[name], []
    for index, (fitted, unseen) in enumerate(machine.splits(machine.rows(options.measurements))):
        platform = options.output / f"{name}-{index}.xml"
        calibrate(machine, options.measurements, fitted, platform, for_calibrate)
        table = write(platform.with_suffix(".csv"), thin(unseen, options.every))
        scored += validate.collsim("validate", table, *LIBRARY, "--engine", "flow",
                                   "--platform", str(platform))
    (options.output / f"{name}.json").write_text(json.dumps(scored, indent=1) + "\n")
    return scored


def main(words: list[str]) -> None:
    end = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=("score", "bundle"))
    parser.add_argument("measurements", type=Path)
    parser.add_argument("machines", nargs="+", choices=list(MACHINES))
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--every", type=int, default=1, choices=range(1, 10), metavar="N",
                        help="score only every Nth size")
    options, for_calibrate = parser.parse_args(words[:end]), words[end + 1:]
    options.output.mkdir(parents=True, exist_ok=True)
    for name in options.machines:
        machine = MACHINES[name]
        if options.command == "score":
            print(validate.summary(name, score(name, options, for_calibrate)), flush=True)
        else:
            calibrate(machine, options.measurements, machine.rows(options.measurements),
                      options.output / f"{name}.xml",
                      ["--comment", machine.comment, *for_calibrate])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError, KeyError, csv.Error) as error:
        print(f"validate_machines.py: {error}", file=sys.stderr)
        sys.exit(2)
