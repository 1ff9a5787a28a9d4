"""Exports of tables with several ranks a node."""
import json
import re
import subprocess
from pathlib import Path
from typing import Any

import pytest
from export_tables import Export, row, write_table
from harness import ROOT, collsim, rows
from installed_mpi import installed
from node_tables import at, timed, write

MODEL = ("--engine", "loggp", "--model", ROOT / "examples" / "textbook-loggp.json")


def blocks(text: str, collective: str) -> dict[int, list[tuple[int, str]]]:
    """A classic or han file's rules by first rank count: each a size, and the words after it."""
    [section] = [part for part in text.split("\n\n") if re.match(rf"(.*# )?{collective}\b", part)]
    found: dict[int, list[tuple[int, str]]] = {}
    for line in section.splitlines():
        words = line.partition("#")[0].split()
        if "ranks from" in line:
            rules = found[int(words[0])] = []
        elif line.startswith(" "):
            rules.append((int(words[0]), " ".join(words[1:])))
    return found


def rule_at(text: str, collective: str, ranks: int, size: int) -> str:
    found = blocks(text, collective)
    rules = found[max(first for first in found if first <= ranks)]
    return [words for start, words in rules if start <= size][-1]


def audited(library: str, collective: str, *sweep: Any) -> dict[tuple[int, int, int], str]:
    files = [word for path in sorted(Path().glob("exported*")) for word in ("--rules", path)]
    assert collsim("audit", "--library", library, *files).stderr.splitlines() == [
        f"{path}: no mistakes found" for path in files[1::2]]
    return {(cell["ppn"], cell["nodes"], cell["bytes"]): cell["algorithm"]
            for cell in rows("audit", collective, "--library", library, *files, *MODEL, *sweep)}


def test_han_gets_a_file_and_keeps_what_the_table_leaves_to_it() -> None:
    table = write("openmpi-5.0", [
        at(1, "allreduce", (2, 4), {0: "recursive_doubling"}),
        at(8, "allreduce", (2, 4), {0: "smp", 1024: "default", 65536: "rabenseifner"})],
        source={"platform": "lab\n# 7.xml"})
    exported = Export(table, "openmpi-5.0")
    han = Path("exported.han").read_text()
    assert blocks(han, "allreduce") == {
        1: [(0, "han")], 2: [(0, "han")], 16: [(0, "han @simple"), (1024, "han"), (65536, "tuned")],
        33: [(0, "han")]}
    assert [rule_at(exported.text, "allreduce", *call) for call in [(3, 8), (16, 8), (16, 65536)]
            ] == ["3 0 0", "0 0 0", "6 0 0"]
    assert exported.flags[6:] == ["--mca", "coll_han_use_dynamic_file_rules", "1", "--mca",
                                  "coll_han_dynamic_rules_filename",
                                  str(Path("exported.han").resolve())]
    for text in han, exported.text:
        assert ("# Tuned for openmpi-5.0, 1 and 8 ranks a node (block), simulated on lab__ 7.xml.\n"
                in text)


def test_a_rule_does_not_reach_steps_that_were_timed_without_it() -> None:
    """8 ranks are 2 nodes of 4, and also the leaders of 8 nodes, who get 64K segments."""
    table = write("openmpi-5.0", [at(4, "bcast", (2, 8), {0: "binomial"})])
    exported = Export(table, "openmpi-5.0")
    assert [rule_at(exported.text, "bcast", *call) for call in [(8, 65536), (8, 65537), (12, 8)]
            ] == ["0 0 0", "6 0 0", "6 0 0"]
    assert [rule_at(Path("exported.han").read_text(), "bcast", 8, size)
            for size in (65536, 65537)] == ["han", "tuned"]
    assert "bcast: gives up some rules for 4 ranks a node" in exported.notes


def test_a_node_runs_the_rules_that_its_step_was_timed_with() -> None:
    table = write("openmpi-5.0", [at(1, "bcast", (2, 3), {0: "basic_linear"}),
                                  at(8, "bcast", (2, 3), {0: "han_simple"})])
    text = Export(table, "openmpi-5.0").text
    assert [rule_at(text, "bcast", ranks, 1 << 20) for ranks in (3, 5, 8, 9)] == [
        "1 0 0", "0 0 0", "1 0 0", "0 0 0"]


@pytest.mark.parametrize("at_four, wanted, cost", [
    ({"recursive_doubling": 9}, "3 0 0", "4 ranks a node, .* 1.50x"),
    ({"recursive_doubling": 11}, "0 0 0", "1 rank a node, .* 2.00x"),
    ({}, "0 0 0", "4 ranks a node, .* 1.67x")])
def test_a_compromise_loses_to_the_default_at_no_ppn(at_four: dict[str, float], wanted: str,
                                                     cost: str) -> None:
    table = write("openmpi-4.1", [at(1, "allreduce", (8, 8), {0: "recursive_doubling"}),
                                  at(4, "allreduce", (2, 2), {0: "rabenseifner"})],
                  timed("allreduce", 1, 8, 64, default=10, recursive_doubling=5, rabenseifner=12),
                  timed("allreduce", 4, 8, 64, default=10, rabenseifner=6, **at_four))
    exported = Export(table, "openmpi-4.1")
    assert rule_at(exported.text, "allreduce", 8, 64) == wanted
    assert re.search(f"gives up some rules for {cost}", exported.notes)
    assert not Path("exported.han").exists()


def test_open_mpi_6_tells_one_rank_a_node_from_several() -> None:
    table = write("openmpi-6.0", [at(1, "alltoall", (8, 8), {0: "pairwise"}),
                                  at(4, "alltoall", (1, 2), {0: "linear"})])
    listed = json.loads(Export(table, "openmpi-6.0").text)["collectives"]["alltoall"]
    assert [(block.get("comm_rank_distribution"), block["comm_size_min"], block["rules"][0]["alg"])
            for block in listed] == [("one-per-node", 8, 2), ("single-node", 4, 1),
                                     ("one-per-node", 1, 0), ("single-node", 1, 0), (None, 5, 1)]


def test_unsafe_rules_stay_out_at_every_ppn() -> None:
    table = write("openmpi-5.0", [at(4, "allreduce", (3, 3), {0: ["ring", "rabenseifner"]}),
                                  at(4, "bcast", (3, 3), {0: "scatter_allgather"})])
    for options, wanted in [([], ["6 0 0", "0 0 0"]),
                            (["--assume-commutative", "--assume-uniform-types"],
                             ["4 0 0", "8 0 0"])]:
        text = Export(table, "openmpi-5.0", *options).text
        assert [rule_at(text, name, 12, 4096) for name in ("allreduce", "bcast")] == wanted


def test_ucc_sections_do_not_overlap() -> None:
    table = write("ucc-1.8", [at(1, "allreduce", (8, 8), {0: "dbt"}),
                              at(4, "allreduce", (2, 4), {0: "knomial:radix=2"}),
                              at(16, "allreduce", (2, 2), {0: "sra_knomial:radix=3"})])
    assert re.findall(r"^\[(.*)\]", Export(table, "ucc-1.8").text, re.M) == [
        "team_size=8-8 ppn=1", "team_size=8-16 ppn=3-8 nnodes=2-4",
        "team_size=32-32 ppn=9-16 nnodes=2-2"]
    assert "no mistakes" in collsim("audit", "--library", "ucc-1.8", "--rules", "exported").stderr


@pytest.mark.parametrize("library, flat, composed", [
    ("openmpi-5.0", "rabenseifner", "smp"), ("openmpi-6.0", "rabenseifner", "smp"),
    ("mpich", "reduce_scatter_allgather", "smp"), ("ucc-1.8", "sra_knomial", "dbt")])
def test_an_audit_of_the_files_finds_what_the_table_names(library: str, flat: str,
                                                          composed: str) -> None:
    library = installed("mpich") if library == "mpich" else library  # its tree is the basis
    first = "knomial" if library == "ucc-1.8" else "recursive_doubling"
    Export(write(library, [at(1, "allreduce", (2, 3), {0: first}),
                           at(4, "allreduce", (2, 3), {0: flat, 4096: composed})]), library)
    ran = audited(library, "allreduce", "--nodes", 3, "--ppn", "1,4", "--size", "1K,4K")
    assert {cell: name.split(":")[0] for cell, name in ran.items()} == {
        (1, 3, 1024): first, (1, 3, 4096): first, (4, 3, 1024): flat, (4, 3, 4096): composed}
    assert "allreduce=" not in ran[4, 3, 4096] or "allreduce=" + first in ran[4, 3, 4096]


def test_version_1_hands_the_collective_to_tuned_as_it_did() -> None:
    table = write_table([row("allreduce", 8, 16, {0: "rabenseifner"})],
                        source={"settings": {"ppn": 4}})
    exported = Export(table, "openmpi-5.0")
    assert "coll_han_allreduce_dynamic_global_communicator_module" in exported.flags
    assert "Tuned for" not in exported.text and not Path("exported.han").exists()


def test_the_c_function_with_ppn_chooses_like_select() -> None:
    table = write("", [at(8, "bcast", (1, 2), {0: "pipeline"}),
                       at(1, "bcast", (2, 4), {0: "binomial", 64: "chain"}),
                       at(1, "bcast", (5, 9), {0: "knomial"}),
                       at(2, "bcast", (1, 3), {0: "basic_linear"})])
    table.write_text(table.read_text().replace('"library": "", ', ""))
    Export(table, "c", path="select.c")
    cells = rows("select", table, "bcast", "--ranks", "2,3,5,8,40", "--ppn", "1,2,4,5,8,64",
                 "--size", "8,64")
    calls = [f'collsim_select_ppn("bcast", {cell["ranks"]}, {cell["ppn"]}, {cell["bytes"]}, 8, 1)'
             for cell in cells] + ['collsim_select("bcast", 8, 8, 8, 1)']
    Path("main.c").write_text('#include <stdio.h>\n#include "select.c"\nint main(void) {'
                              + "".join(f"puts({call});" for call in calls) + "}")
    subprocess.run(["cc", "-Wall", "-Werror", "main.c"], check=True)
    assert subprocess.check_output("./a.out", text=True).split() == [
        *(cell["algorithm"] for cell in cells), "knomial"]
    assert len({cell["algorithm"] for cell in cells}) == 5
