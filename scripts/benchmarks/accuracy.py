#!/usr/bin/python3
"""The flow or the loggp engine against SMPI, over every algorithm."""
import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
CROSSBAR = ["crossbar", "--hosts", "128", "--bandwidth", "100Gbps", "--latency", "1us"]
# SMPI has none of what a platform may say against these.
IDEAL = [f"--cfg=collsim/{each}" for each in ("noise:0", "allocation:compact", "routing:static")]
WORST_SHOWN = 8


class Deviation(NamedTuple):
    error: float
    approximate: bool
    case: str


def collsim(options: argparse.Namespace, *arguments: str) -> str:
    done = subprocess.run([options.collsim, *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout


def rows(options: argparse.Namespace, *arguments: str) -> Any:
    return json.loads(collsim(options, *arguments, "--format", "json"))


def rank_counts(options: argparse.Namespace, platform: str, ppn: str) -> str:
    """Those that fit, or else as many as do."""
    room = rows(options, "platform", "--describe", platform)[0]["hosts"] * int(ppn)
    return ",".join(each for each in options.ranks.split(",") if int(each) <= room) or str(room)


def deviations(options: argparse.Namespace, platform: str, ppn: str) -> list[Deviation]:
    ranks = rank_counts(options, platform, ppn)
    found = []
    for collective in sorted({row["collective"] for row in rows(options, "list")}):
        sweep = ["run", collective, "--algorithm", "all", "--platform", platform, "--ranks", ranks,
                 "--size", "8" if collective == "barrier" else options.size, "--ppn", ppn,
                 "--jobs", options.jobs, *IDEAL]
        sharing = ["--cfg", f"collsim/sharing:{options.sharing}"] if options.sharing else []
        pairs = zip(rows(options, *sweep),
                    rows(options, *sweep, "--engine", options.engine, *sharing))
        found += [Deviation(abs(own["time_us"] / smpi["time_us"] - 1),
                            "approximate" in own.get("note", ""),
                            f"{collective} {smpi['algorithm']}, {smpi['ranks']} ranks at {ppn} a "
                            f"node, {smpi['bytes']} B, {Path(platform).stem}: {own['time_us']} "
                            f"against {smpi['time_us']} us")
                  for smpi, own in pairs if smpi["status"] == "ok" and smpi["time_us"] > 0]
    return found


def summary(found: list[Deviation]) -> str:
    errors = sorted(each.error for each in found)
    return (f"{len(errors)} cases, median {statistics.median(errors):.2%}, 95th percentile "
            f"{errors[round(0.95 * (len(errors) - 1))]:.2%}, worst {errors[-1]:.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["flow", "loggp"])
    parser.add_argument("platforms", nargs="*",
                        help="default: a crossbar of 128 hosts, 100 Gb/s and 1 us")
    parser.add_argument("--collsim", default=str(ROOT / "build" / "collsim"))
    parser.add_argument("--ranks", default="2,3,7,16,33,64,128")
    parser.add_argument("--size", default="8,512,16K,128K,1M,16M")
    parser.add_argument("--ppn", default="1", help="a list")
    parser.add_argument("--sharing", choices=["exact", "per-link"])
    parser.add_argument("--jobs", default="1")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        if not options.platforms:
            options.platforms = [f"{folder}/crossbar.xml"]
            collsim(options, "platform", *CROSSBAR, "-o", *options.platforms)
        found = []
        for platform in options.platforms:
            for ppn in options.ppn.split(","):
                own = deviations(options, platform, ppn)
                print(f"{Path(platform).stem}, {ppn} a node: {summary(own)}", flush=True)
                found += own
    print(f"all: {summary(found)}")
    if approximate := [each for each in found if each.approximate]:
        print(f"those marked approximate: {summary(approximate)}")
    for each in sorted(found, reverse=True)[:WORST_SHOWN]:
        print(f"  {each.error:.1%} {each.case}")


if __name__ == "__main__":
    main()
