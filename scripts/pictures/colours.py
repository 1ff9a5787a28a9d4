"""One colour and one marker for each algorithm, the same in every picture."""
import functools
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

CATALOGUE = Path(__file__).resolve().parents[2] / "algorithms" / "catalog.def"

# Six of Okabe and Ito's colours. The rest were picked to lie far from these and from each other,
# in normal vision and with each of the three dichromacies.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7",
           "#773311", "#663366", "#88CC99", "#9988FF", "#DDBB77", "#223399",
           "#668844", "#115544", "#995577", "#00DDEE", "#AA4411", "#AA9944",
           "#554488", "#446633", "#886699", "#CCCC55")
FOR_USERS = ("#7788DD", "#5555BB", "#CCAACC", "#993355")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "h", "d", "*")
INK, GREY = "#222222", "#BBBBBB"

# These meet most often, so they choose first and get the clearest colours.
FAVOURITES = ("recursive_doubling", "ring", "rabenseifner", "sra_knomial", "binomial",
              "scatter_allgather", "scatter_allgather_ring", "knomial", "basic_linear", "linear")


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str


def family(algorithm: str) -> str:
    """The name without its parameters."""
    return algorithm.partition(":")[0].lower()


@functools.cache
def _slots() -> dict[str, int]:
    """Each name takes the first place in the palette that is free in all its collectives."""
    collectives: dict[str, set[str]] = {name: set() for name in FAVOURITES}
    for collective, name in re.findall(r"^ALGORITHM\((\w+), (\w+)\)",
                                       CATALOGUE.read_text("utf-8"), re.MULTILINE):
        collectives.setdefault(name, set()).add(collective)
    slots: dict[str, int] = {}
    for name, its_own in collectives.items():
        taken = {slot for other, slot in slots.items() if its_own & collectives[other]}
        slots[name] = min(set(range(len(taken) + 1)) - taken)
    return slots


def look(algorithm: str) -> Look:
    """Parameters do not change the look. A library's default is grey, and a table black."""
    name = family(algorithm)
    if name in ("default", "table", "best"):
        return Look(GREY if name == "default" else INK, "o")
    if name in ("baseline", "candidate"):
        return Look(PALETTE[name == "candidate"], MARKERS[name == "candidate"])
    if name in _slots():
        slot = _slots()[name]
        return Look(PALETTE[slot % len(PALETTE)], MARKERS[slot % len(MARKERS)])
    digest = zlib.crc32(name.encode("utf-8", "replace"))
    return Look(FOR_USERS[digest % len(FOR_USERS)], MARKERS[digest % len(MARKERS)])
