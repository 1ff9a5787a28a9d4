#!/usr/bin/python3
"""Rewrites the catalogue in docs/algorithms.md from `collsim list`."""
import argparse
import itertools
import json
import operator
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
MARKER = "<!-- From here on, scripts/catalog_tables.py writes this page. -->\n"


def row(algorithm: dict[str, Any]) -> str:
    cells = [f"`{algorithm['algorithm']}`", algorithm["summary"],
             " ".join(f"`{p['name']}={p['default']}`" for p in algorithm["parameters"]),
             "; ".join(algorithm["restrictions"])]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def tables(collsim: str) -> str:
    catalog = json.loads(subprocess.check_output([collsim, "list", "--format", "json"]))
    header = "| Algorithm | Idea | Parameters | Needs |\n|---|---|---|---|\n"
    return "".join(f"\n### {collective}\n\n{header}" + "".join(map(row, algorithms))
                   for collective, algorithms
                   in itertools.groupby(catalog, operator.itemgetter("collective")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--collsim", default=str(ROOT / "build" / "collsim"))
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "algorithms.md")
    options = parser.parse_args()
    prose, marker, _ = options.page.read_text(encoding="utf-8").partition(MARKER)
    if not marker:
        parser.error(f"{options.page} lacks the line {MARKER.strip()}")
    options.page.write_text(prose + marker + tables(options.collsim), encoding="utf-8")


if __name__ == "__main__":
    main()
