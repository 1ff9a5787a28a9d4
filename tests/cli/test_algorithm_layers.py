"""The folders of algorithms/ include only those below them, and nothing else of the project."""
import re
from pathlib import Path

import pytest

from harness import ROOT

LOWEST_FIRST = ["patterns", "base", "phases"]


def layer(path):
    """After the shared folders come the collectives' own, and then the catalogue above them."""
    if len(path.parts) == 1:
        return len(LOWEST_FIRST) + 1
    return (LOWEST_FIRST + [path.parts[0]]).index(path.parts[0])


def is_allowed(file, included):
    if not included.startswith("algorithms/"):
        return False
    header = Path(included).relative_to("algorithms")
    return header.parent == file.parent or layer(header) < layer(file)


def test_includes_go_downwards():
    folder = ROOT / "algorithms"
    includes = [(path.relative_to(folder), included) for path in folder.rglob("*.[ch]")
                for included in re.findall(r'#include "(.+?)"', path.read_text(encoding="utf-8"))]
    assert includes and not [pair for pair in includes if not is_allowed(*pair)]


@pytest.mark.parametrize("file, included", [
    ("base/cost.h", "algorithms/catalog.h"), ("patterns/fold.h", "algorithms/base/context.h"),
    ("base/local.c", "algorithms/phases/ring.h"), ("phases/ring.c", "algorithms/bcast/chain.h"),
    ("bcast/chain.c", "algorithms/reduce/chain.h"), ("call.c", "models/units.h")])
def test_other_includes_are_refused(file, included):
    assert not is_allowed(Path(file), included)
