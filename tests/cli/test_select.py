"""A table over nodes and ranks a node, written by hand."""
import json
from pathlib import Path

import pytest

from harness import collsim, rows, write_cluster


@pytest.fixture(autouse=True)
def table(scratch_folder):
    Path("t.json").write_text(json.dumps({"format": "collsim-table", "format_version": 2, "rows": [
        {"collective": "allreduce", "element_bytes": 8, "ppn": ppn, "min_nodes": low,
         "max_nodes": high, "rules": [{"min_bytes": 0, "algorithm": name, "expected_gain": 1.5}]}
        for ppn, low, high, name in [(1, 2, 8, "ring"), (4, 2, 3, "smp"),
                                     (4, 4, 8, "rabenseifner")]]}))


def test_select_shows_every_tuned_ppn_unless_told():
    found = rows("select", "t.json", "allreduce", "--nodes", "3,4", "--size", 8)
    assert [(row["nodes"], row["ppn"], row["ranks"], row["algorithm"]) for row in found] == [
        (3, 1, 3, "ring"), (4, 1, 4, "ring"), (3, 4, 12, "smp"), (4, 4, 16, "rabenseifner")]
    assert {row["expected_gain"] for row in found} == {1.5}


def test_a_partial_node_counts_as_a_node():
    found = rows("select", "t.json", "allreduce", "--ranks", "12,13", "--ppn", 4, "--size", 8)
    assert [(row["nodes"], row["algorithm"]) for row in found] == [(3, "smp"), (4, "rabenseifner")]


def test_another_ppn_takes_the_nearest_and_says_so():
    ask = "select", "t.json", "allreduce", "--nodes", 2, "--size", 8, "--ppn"
    assert [(row["tuned_ppn"], row["algorithm"]) for row in rows(*ask, 3)] == [(4, "smp")]
    assert "is used at 3. It takes the rules for 4" in collsim(*ask, 3).stderr
    assert not collsim(*ask, "1,4").stderr


@pytest.mark.parametrize("nodes, expected", [
    (("--ppn", "1,4"), ["ring", "smp"]), (("--hostfile", "n0:4,n1:4"), ["smp"])])
def test_run_follows_the_ppn(nodes, expected):
    write_cluster("p.xml", 8, 'core="4"')
    found = rows("run", "allreduce", "--algorithm", "table:t.json", "--platform", "p.xml",
                 "--engine", "flow", "--nodes", 2, "--size", 8, *nodes)
    assert [row["chosen"] for row in found] == expected
