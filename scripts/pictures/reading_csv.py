"""Reads results as `--format csv` prints them, also after a spreadsheet has saved them."""
import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence

from .record import Record
from .results import PARTS, SPREAD, BadInput

NUMBERS = ("ranks", "bytes", "root", "cases", "ppn", "calls", "min_bytes", "max_bytes", *(
    f"{name}_us" for name in (
        "time", "measured", "best_time", "baseline_time", "candidate_time", "rules_time",
        "preload_time", "table_time", *PARTS,
        *(side + name for side in ("", "baseline_", "candidate_", "best_") for name in SPREAD))))
# By their letters alone, so that "Time (µs)" is time_us. Other columns keep their own names.
KEYS = {key.replace("_", ""): key for key in (
    *NUMBERS, "best_algorithm", "in_place", "share_percent", "baseline_platform",
    "candidate_platform", "candidate_settings")}
HEADER = {"collective", "algorithm", "baseline", "candidate", "status", *NUMBERS}
END = "end0"  # a last line, which only an open quote swallows
csv.field_size_limit(1 << 30)


def _key(heading: str) -> str:
    letters = re.sub(r"[\W_]", "", heading.lower().replace("μ", "u"))
    return KEYS.get(letters, letters)


def _split(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, after the number of its first line."""
    if separator == " ":
        lines = [re.sub(r"\s+(?=[(\[])", "", line).expandtabs().strip() for line in lines]
    reader = csv.reader((f"{each}\n" for each in lines), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, [cell.strip() for cell in cells]
        line = reader.line_num + 1


def _number(text: str, mark: str) -> float | None:
    """The other mark, a blank or an apostrophe may group thousands. K, M and G are of bytes."""
    group = "[, ']" if mark == "." else "[. ']"
    found = re.fullmatch(rf"([+-]?(?:[1-9]\d?\d?(?:{group}\d{{3}})+|(?=[{mark}]?\d)\d*)"
                         rf"(?:[{mark}]\d*)?(?:e[+-]?\d+)?) ?([kmg]?)(?:i?b)?", text.lower())
    if not found:
        return None
    return float(re.sub(group, "", found[1]).replace(",", ".")) * (
        1 << 10 * ("", "k", "m", "g").index(found[2]))


def _decimal_mark(cells: set[str], separator: str) -> str:
    """Empty if 1,234 or 1.234 could mean either of two things."""
    point, comma = ({cell for cell in cells if _number(cell, mark) is not None} for mark in ".,")
    if len(point) != len(comma):
        return "." if len(point) > len(comma) else ","
    has_comma = any("," in cell for cell in point)
    # A file that writes 4096 has no groups, so any mark in it is the decimal one.
    if any(re.match(r"\d{4}", cell) for cell in point):
        return "," if has_comma else "."
    return "" if has_comma or separator == ";" else "."


def _value(key: str, cell: str, mark: str, place: str) -> str | float | None:
    if cell in ("", "-") or key not in NUMBERS:
        return None if cell in ("", "-") else cell
    number = _number(cell, mark or ".")
    if number is None or (key.endswith("_us") and cell[-1].isalpha()):
        raise BadInput(f"{place}: column {key.replace('_', '')}: '{cell:.80}' is not a number")
    if not mark and re.search("[.,]", cell):
        raise BadInput(f"{place}: the mark in '{cell}' may set off decimals or thousands; save the "
                       "file with decimal points and commas between cells")
    return number


def read_csv(text: str, name: str) -> list[Record]:
    text = re.sub(r"\x1b\[[\d;]*[a-zA-Z]?", "", unicodedata.normalize("NFKC", text))
    lines = re.split(r"\r\n?|\n", text)
    keys, first, separator = max(
        (([_key(cell) for cell in next(_split([line.lstrip("# ")], separator))[1]], at, separator)
         for at, line in enumerate(lines[:500]) for separator in ";\t|, "),
        key=lambda header: len(HEADER.intersection(header[0])))
    if len(HEADER.intersection(keys)) < 2:
        raise BadInput(f"{name}: found no table; save results with --format json or csv")
    body = ["" if at <= first or re.match(r"\s*(#(?![A-Z])|```)", line) else line
            for at, line in enumerate(lines)]
    # A row without a digit is a rule, a row of units, or the header again.
    rows = [(f"{name}:{line}", cells) for line, cells in _split([*body, END], separator)
            if re.search(r"\d", "".join(cells))]
    if (last := rows.pop())[1] != [END]:
        raise BadInput(f"{last[0]}: a quote is never closed")
    mark = _decimal_mark({cell for _, cells in rows for cell in cells}, separator)
    for place, cells in rows:
        if any(cells[len(keys):]) or (separator == " " and len(cells) < len(keys)):
            raise BadInput(f"{place}: this row has {len(cells)} cells, but the table has "
                           f"{len(keys)} columns")
    return [Record({key: _value(key, cell, mark, place) for key, cell in zip(keys, cells)}, place)
            for place, cells in rows]
