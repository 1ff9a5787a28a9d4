"""The circumstances of a result. Results that differ in any of them never share a curve."""
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from . import words

# In the order of a caption. Any other fact is named only where it tells two panels apart.
HEADLINE = ("collective", "subject", "algorithm", "job", "ranks", "size", "platform", "library",
            "type", "blocks", "root", "in_place", "ppn", "origin", "engine")
USUAL = {"type": "double", "root": "0", "ppn": "1"}
ENGINES = {"smpi": "SMPI", "flow": "flow", "loggp": "LogGP", "native": "measured",
           "closed-form": "closed forms"}
# Of a machine that is not ideal. A title names them, as they change what a time means.
CONDITIONS = tuple(f"collsim/{name}" for name in (
    "skew", "noise", "allocation", "routing", "degrade"))
CAPTIONED = (*HEADLINE, *CONDITIONS)


@dataclass(frozen=True)
class Facts:
    pairs: tuple[tuple[str, str], ...] = ()

    def get(self, key: str) -> str:
        return dict(self.pairs).get(key, "")

    def plus(self, **more: str) -> "Facts":
        """An empty value removes the fact."""
        merged = {**dict(self.pairs), **more}
        return Facts(tuple(sorted((key, value) for key, value in merged.items() if value)))

    def at(self, ranks: int | None = None, size: int | None = None) -> "Facts":
        return self.plus(ranks="" if ranks is None else words.counted(ranks, "rank"),
                         size="" if size is None else words.exact_size(size))

    def phrase(self, key: str) -> str:
        value = self.get(key)
        if not value:
            return ""
        if key in CONDITIONS:
            unit = "%" * (key == "collsim/noise" and not value.endswith("%"))
            return words.shortened(f"{key.removeprefix('collsim/')} {value}{unit}", 40)
        phrases = {"platform": re.sub(r"^.*/|\.(xml|json)$", "", value), "root": f"root {value}",
                   "in_place": "in place", "ppn": f"{value} per node", "file": value,
                   "engine": ENGINES.get(value, value),
                   "blocks": f"blocks from {value}" if "." in value else f"{value} blocks"}
        return words.shortened(phrases.get(key, value if key in HEADLINE else f"{key}={value}"), 90)


def captions(panels: Sequence[Facts]) -> tuple[str, list[str]]:
    """A title of what the panels share, and for each panel what sets it apart."""
    varying = [key for key in CAPTIONED if len({facts.phrase(key) for facts in panels}) > 1]
    # A table's gains hold only for its ppn, so that is named even where it is the usual one.
    usual = {**USUAL, "ppn": ""} if panels[0].get("origin") else USUAL
    title = words.joined(panels[0].phrase(key) for key in CAPTIONED
                         if key not in varying and panels[0].get(key) != usual.get(key))
    own = [words.joined(facts.phrase(key) for key in varying) for facts in panels]
    for text in [text for text, count in Counter(own).items() if count > 1]:
        alike = [index for index, each in enumerate(own) if each == text]
        keys = sorted({key for index in alike for key, _ in panels[index].pairs
                       if len({panels[other].get(key) for other in alike}) > 1})
        for index in alike:
            own[index] = words.joined([text, *(
                panels[index].get(key) if key == "platform" else panels[index].phrase(key)
                for key in (["platform"] if "platform" in keys else keys[:3]))])
    return title, own


def caption(facts: Facts) -> str:
    return captions([facts])[0]
