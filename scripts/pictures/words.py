"""Numbers and names as people read them."""
import math
import re
import sys
from collections.abc import Iterable, Sequence


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, without an exponent."""
    if value == 0:
        return "0"
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def size(count: float) -> str:
    """"8 B", "1.5 KiB", "4 MiB"."""
    for power, unit in ((40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")):
        if count >= 2 ** power:
            return f"{number(count / 2 ** power)} {unit}"
    return f"{number(count)} B"


def time(microseconds: float) -> str:
    """"200 ns", "1.25 µs", "30 ms"."""
    for scale, unit in ((1e6, "s"), (1e3, "ms"), (1, "µs")):
        if microseconds >= scale * 0.9995:
            return f"{number(microseconds / scale)} {unit}"
    return f"{number(microseconds * 1e3)} ns" if microseconds else "0"


def factor(ratio: float) -> str:
    return f"{ratio:.2f}×" if 0.1 <= ratio < 10 else f"{number(ratio, 3 if ratio > 1 else 2)}×"


def apart(ratio: float) -> str:
    """A ratio of 1 or more: "23%", or "4.10×" from where a percentage would be hard to read."""
    return f"{ratio - 1:.0%}" if ratio < 2 else factor(ratio)


def span(first: int, last: int) -> str:
    return f"{first:,}" if first == last else f"{first:,}–{last:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(parts: Iterable[str]) -> str:
    return ", ".join(part for part in parts if part)


def listed(parts: Sequence[str]) -> str:
    """"1, 4 and 8"."""
    return " and ".join(filter(None, [joined(parts[:-1]), *parts[-1:]]))


def shortened(text: str, limit: int = 60) -> str:
    """For pictures, where a long name would push the data out."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= limit else f"{text[:limit // 2]}…{text[1 - limit // 2:]}"


def exact_size(count: int) -> str:
    """Never rounded, so that two sizes never read alike."""
    unit = 1 << max(count.bit_length() - 1, 0) // 10 * 10
    return size(count) if count % unit == 0 and count < 2 ** 50 else f"{count:,} B"


def titled(head: str, rest: str) -> str:
    return f"{head}: {rest}" if head and rest else head or rest


def natural(name: str) -> str:
    """A sort key that puts radix=8 before radix=16, and segment=64K before segment=1M."""
    return re.sub(r"(\d+)([KMG]?)", lambda found: f"{' KMG'.find(found[2])}{found[1]:0>20}", name)


def note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)
