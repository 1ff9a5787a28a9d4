"""Checked access to an object of a user's file."""
import json
from dataclasses import dataclass
from typing import Any, NoReturn

from . import words
from .facts import Facts
from .results import SPREAD, BadInput

# Far beyond any real value, and small enough that ratios and axes cannot overflow.
LARGEST = 2 ** 63
SHORTEST_TIME = 1e-9


def parse_json(text: str, place: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"{place}:{error.lineno}:{error.colno}: not valid JSON: "
                       f"{error.msg.removesuffix(' at').lower()}") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{place}: the JSON is nested too deeply or has a huge number") from None


@dataclass(frozen=True)
class Record:
    values: dict[str, Any]
    place: str

    @staticmethod
    def of(value: Any, place: str) -> "Record":
        if not isinstance(value, dict):
            raise BadInput(f"{place}: expected an object")
        return Record(value, place)

    def has(self, key: str) -> bool:
        return self.values.get(key) is not None

    def refuse(self, key: str, wanted: str) -> NoReturn:
        if not self.has(key):
            raise BadInput(f"{self.place}: {key} is missing")
        found = words.shortened(json.dumps(self.values[key]))
        raise BadInput(f"{self.place}: {key} must be {wanted}, not {found}")

    def text(self, key: str, default: str | None = None) -> str:
        value = self.values[key] if self.has(key) else default
        if not isinstance(value, str):
            self.refuse(key, "text")
        return value

    def whole(self, key: str, least: int = 0, default: int | None = None) -> int:
        value: Any = self.values[key] if self.has(key) else default
        if type(value) not in (int, float) or not least <= value < LARGEST or value % 1:
            self.refuse(key, f"a whole number from {least}")
        return int(value)

    def number(self, key: str) -> float:
        value: Any = self.values.get(key)
        if type(value) not in (int, float) or not 0 <= value < LARGEST:
            self.refuse(key, "a number from 0")
        return float(value) if value >= SHORTEST_TIME else 0

    def spread(self, prefix: str = "") -> list[float]:
        """Empty unless the time is a median with quartiles."""
        if not self.has(f"{prefix}q1_us"):
            return []
        return [self.number(f"{prefix}{name}_us") for name in SPREAD]

    def nested(self, key: str, kind: type) -> Any:
        """A list or an object, which a CSV file holds as JSON in one cell. Empty if absent."""
        value = self.values[key] if self.has(key) else kind()
        if isinstance(value, str):
            value = parse_json(value, f"{self.place}: {key}")
        if not isinstance(value, kind):
            self.refuse(key, "a list" if kind is list else "an object")
        return value

    def record(self, key: str) -> "Record":
        return Record(self.nested(key, dict), f"{self.place}: {key}")

    def records(self, key: str) -> list["Record"]:
        return [Record.of(value, f"{self.place}: {key} {number}")
                for number, value in enumerate(self.nested(key, list), 1)]

    def facts(self) -> Facts:
        settings = {key: value if isinstance(value, str) else json.dumps(value)
                    for key, value in self.nested("settings", dict).items() if value is not None}
        named = {key: self.text(key).lower() for key in ("collective", "library", "type", "engine",
                                                         "placement") if self.has(key)}
        named["platform"] = self.text("platform", self.text("model", ""))
        named |= {key: str(self.whole(key)) for key in ("root", "ppn") if self.has(key)}
        named["blocks"] = self.text("blocks", "")
        if str(self.values.get("in_place")).lower() == "true":
            named["in_place"] = "yes"
        return Facts(tuple({**settings, **named}.items())).plus()
