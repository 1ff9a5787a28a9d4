#!/usr/bin/python3
"""Holds collsim against measured collectives: the error of its times, and the cost of its choices.

    validate.py score MEASURED.csv --pingpong FILE -o RESULT.json -- --hosts 8
    validate.py score MEASURED.csv --hold-out run -o RESULT.json -- --hosts 256 --topology fat-tree
    validate.py score MEASURED.csv --platform XML -o RESULT.json
    validate.py show RESULT.json... [--residuals] [--plot FILE.png]

Words after -- go to `collsim calibrate`. docs/validation.md explains the figures.
"""
import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Row = dict[str, Any]

COLLSIM = os.environ.get("COLLSIM", str(Path(__file__).resolve().parents[1] / "build" / "collsim"))
TOLERANCE = 0.03
CELL_KEYS = ("system", "run", "collective", "ranks", "ppn", "placement", "bytes", "root")


def collsim(*arguments: str) -> list[Row]:
    result = subprocess.run([COLLSIM, *arguments, "--format", "json"], stdout=subprocess.PIPE)
    if result.returncode != 0:
        sys.exit(result.returncode)
    rows: list[Row] = json.loads(result.stdout)
    return rows


def selected_values(path: str, column: str, selections: Sequence[str]) -> list[str]:
    with open(path, newline="", encoding="utf-8-sig") as file:
        dialect = csv.Sniffer().sniff(file.readline(), ",;\t")
        file.seek(0)
        rows = [{str(key).strip().lower(): str(value).strip().lower() for key, value in row.items()}
                for row in csv.DictReader(file, dialect=dialect)]
    for selection in selections:
        name, _, value = selection.lower().partition("=")
        rows = [row for row in rows if (row.get(name.rstrip("!")) == value) != name.endswith("!")]
    values = sorted({row.get(column.lower(), "") for row in rows} - {""})
    if len(values) < 2:
        raise ValueError(f"{path} needs two or more values in a column named {column}")
    return values


def score(options: argparse.Namespace, for_calibrate: Sequence[str], scratch: str) -> list[Row]:
    jobs = ["--jobs", options.jobs] if options.jobs else []
    measured = [options.measured, *(f"--select={each}" for each in options.select), *jobs,
                *(["--library", options.library] if options.library else [])]
    platform = options.platform or os.path.join(scratch, "calibrated.xml")
    validate = ["validate", *measured, "--engine", options.engine, "--platform", platform]
    calibrate = ["calibrate", *for_calibrate, "-o", platform]
    if options.pingpong:
        collsim(*calibrate, *options.pingpong, *jobs)
    if not options.hold_out:
        return collsim(*validate)
    rows = []
    for value in selected_values(options.measured, options.hold_out, options.select):
        collsim(*calibrate, *measured, f"--select={options.hold_out}!={value}")
        rows += collsim(*validate, f"--select={options.hold_out}={value}")
    return rows


def cells(rows: Sequence[Row]) -> list[list[Row]]:
    """The groups of rows among which there is a choice to make."""
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in CELL_KEYS), []).append(row)
    return [cell for cell in groups.values()
            if len(cell) > 1 and any("time_us" in row for row in cell)]


def is_default(row: Row) -> bool:
    return str(row["algorithm"]).partition(":")[0] == "default"


def chosen(cell: Sequence[Row]) -> Row:
    """As `collsim tune` chooses: the fastest in simulation, unless the default ties with it."""
    timed = [row for row in cell if "time_us" in row]
    fastest = min(timed, key=lambda row: (row["time_us"], row["algorithm"]))
    return next((row for row in timed if is_default(row)
                 and row["time_us"] <= (1 + TOLERANCE) * fastest["time_us"]), fastest)


def loss(row: Row, cell: Sequence[Row]) -> float:
    return float(row["measured_us"] / min(each["measured_us"] for each in cell))


def error_percent(row: Row) -> float:
    """The larger of the two times over the smaller, less one."""
    ratio = max(row["time_us"], 1e-6) / row["measured_us"]
    return float(100 * (max(ratio, 1 / ratio) - 1))


def summary(name: str, rows: Sequence[Row]) -> str:
    errors = [error_percent(row) for row in rows if "time_us" in row]
    if not errors:
        return f"{name}: nothing could be simulated"
    text = (f"{name}: median error {statistics.median(errors):.1f}%, worst {max(errors):.0f}%, "
            f"over {len(errors)} of {len(rows)} times")
    choices = cells(rows)
    ours = [loss(chosen(cell), cell) for cell in choices]
    defaults = [loss(row, cell) for cell in choices for row in cell
                if is_default(row)]
    for whose, losses in (("our choice", ours), ("the default", defaults)):
        if losses:
            text += (f"\n  {whose} over the measured best: {statistics.geometric_mean(losses):.3f}"
                     f" (geometric mean of {len(losses)} cells; worst {max(losses):.2f})")
    return text


def worst_choices(rows: Sequence[Row], count: int) -> list[str]:
    lines = []
    for cell in sorted(cells(rows), key=lambda cell: -loss(chosen(cell), cell))[:count]:
        ours, best = chosen(cell), min(cell, key=lambda row: float(row["measured_us"]))
        if ours is not best:
            lines.append(f"  {loss(ours, cell):.2f}  {ours['system']} {ours['collective']}, "
                         f"{ours['ranks']} ranks, {ours['bytes']} B: {ours['algorithm']} instead "
                         f"of {best['algorithm']}")
    return lines


def size_class(row: Row) -> str:
    return "< 4K" if row["bytes"] < 4 << 10 else "< 256K" if row["bytes"] < 256 << 10 else "larger"


def residuals(rows: Sequence[Row]) -> list[str]:
    """The median of simulated over measured, by algorithm, scale and size."""
    classes = ("< 4K", "< 256K", "larger")
    groups: dict[tuple[Any, ...], dict[str, list[float]]] = {}
    for row in rows:
        if "time_us" in row:
            key = (row["collective"], row["algorithm"], row["ranks"], row["ppn"], row["placement"])
            groups.setdefault(key, {}).setdefault(size_class(row), []).append(
                row["time_us"] / row["measured_us"])
    lines = [f"  {'':44}ranks  ppn {'':6}" + "".join(f"{name:>8}" for name in classes)]
    for (collective, algorithm, ranks, ppn, placement), ratios in sorted(groups.items()):
        medians = (f"{statistics.median(ratios[name]):8.2f}" if name in ratios else " " * 8
                   for name in classes)
        lines.append(f"  {collective + ' ' + algorithm:44}{ranks:5}{ppn:5} {placement:6}"
                     + "".join(medians))
    return lines


def plot(results: dict[str, list[Row]], path: Path) -> None:
    from pictures import comparison, style

    figure, panels = style.panels(len(results), "Simulated against measured times", 3.7, 3.5)
    collectives = sorted({row["collective"] for rows in results.values() for row in rows})
    for axes, (name, rows) in zip(panels, results.items()):
        comparison.draw_collectives(axes, [row for row in rows if "time_us" in row], name,
                                    collectives)
        error = statistics.median(error_percent(row) for row in rows if "time_us" in row)
        style.panel_title(axes, f"{name}: median error {error:.0f}%")
    style.legend(figure)
    path.write_bytes(style.render(figure, path.suffix[1:].lower()))


def show(results: dict[str, list[Row]], picture: Path | None, by_algorithm: bool) -> None:
    everything = [row for rows in results.values() for row in rows]
    for name, rows in results.items():
        print(summary(name, rows), *(residuals(rows) if by_algorithm else []), sep="\n")
    if len(results) > 1:
        print(summary("all", everything))
    print("worst choices:", *worst_choices(everything, 12) or ["  none"], sep="\n")
    if picture:
        plot(results, picture)


def picture_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise argparse.ArgumentTypeError("the name must end with .png, .svg or .pdf")
    return Path(text)


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    scoring = commands.add_parser("score", help="calibrate, simulate and compare")
    scoring.add_argument("measured", help="a table of collectives' times")
    source = scoring.add_mutually_exclusive_group(required=True)
    source.add_argument("--pingpong", action="append", help="calibrate from this; may repeat")
    source.add_argument("--hold-out", metavar="COLUMN",
                        help="score each value of this column, calibrated from the others")
    source.add_argument("--platform", help="score this platform as it is")
    scoring.add_argument("--select", action="append", default=[], metavar="COLUMN=VALUE")
    scoring.add_argument("--library", help="the MPI library that was measured")
    scoring.add_argument("--engine", default="flow", choices=("flow", "smpi", "loggp"))
    scoring.add_argument("--jobs")
    scoring.add_argument("-o", "--output", type=Path, help="keep the rows, for `show`")
    showing = commands.add_parser("show", help="summarise kept results together")
    showing.add_argument("results", nargs="+", type=Path)
    for command in (scoring, showing):
        command.add_argument("--plot", type=picture_path, metavar="FILE")
        command.add_argument("--residuals", action="store_true",
                             help="simulated over measured, by algorithm, scale and size")
    return parser.parse_args(words)


def main(words: list[str]) -> None:
    end = words.index("--") if "--" in words else len(words)
    options = parse(words[:end])
    if options.command == "show":
        show({path.stem: json.loads(path.read_text()) for path in options.results}, options.plot,
             options.residuals)
        return
    with tempfile.TemporaryDirectory() as scratch:
        rows = score(options, words[end + 1:], scratch)
    if options.output:
        options.output.write_text(json.dumps(rows, indent=1) + "\n")
    show({Path(options.output or options.measured).stem: rows}, options.plot, options.residuals)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError, csv.Error) as error:
        print(f"validate.py: {error}", file=sys.stderr)
        sys.exit(2)
