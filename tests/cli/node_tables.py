"""Version-2 tables written by hand, with rows for several ranks a node."""
from pathlib import Path
from typing import Any

from export_tables import row, write_table

Json = dict[str, Any]


def at(ppn: int, collective: str, nodes: tuple[int, int], rules: dict[int, Any]) -> Json:
    return {**row(collective, nodes[0] * ppn, nodes[1] * ppn, rules), "ppn": ppn}


def timed(collective: str, ppn: int, ranks: int, size: int, **times: float) -> list[Json]:
    return [{"collective": collective, "algorithm": name, "engine": "flow", "ranks": ranks,
             "ppn": ppn, "nodes": ranks // ppn, "count": size // 8, "bytes": size, "type": "double",
             "time_us": time} for name, time in times.items()]


def write(library: str, rows: list[Json], *timings: list[Json], **members: Any) -> Path:
    return Path(write_table(rows, format_version=2, library=library,
                            timings=[each for point in timings for each in point], **members))
