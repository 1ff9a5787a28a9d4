"""The cache's limit, and the command that shows and clears it."""
import sqlite3
from pathlib import Path

import pytest
from harness import ROOT, collsim, refusal, rows

RUN = ["run", "bcast", "--algorithm", "binomial", "--ranks", 2,
       "--model", ROOT / "examples" / "textbook-loggp.json", "--count"]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def counts(first, number):
    return ",".join(map(str, range(first, first + number)))


def test_show_and_clear():
    collsim(*RUN, counts(1, 300))
    before, = rows("cache")
    assert (before["results"], before["limit_bytes"]) == (300, 1 << 30)
    assert rows("cache", "--clear")[0]["results"] == 0
    assert Path(before["file"]).stat().st_size < before["used_bytes"] / 4


def test_the_oldest_results_make_room(monkeypatch):
    monkeypatch.setenv("COLLSIM_CACHE_LIMIT", "256K")
    collsim(*RUN, counts(1, 3000))
    use, = rows("cache")
    assert 100 < use["results"] < 1000
    assert Path(use["file"]).stat().st_size < 1.1 * 256 * 1024
    first, last = sqlite3.connect(use["file"]).execute(
        "SELECT min(rowid), max(rowid) FROM replies").fetchone()
    assert (first, last) == (3001 - use["results"], 3000)


def test_a_bad_limit(monkeypatch):
    monkeypatch.setenv("COLLSIM_CACHE_LIMIT", "plenty")
    assert "COLLSIM_CACHE_LIMIT" in refusal(*RUN, 1)
