"""`audit --rules` on han's, MPICH's and UCC's files, and audits over nodes."""
import json
from pathlib import Path
from typing import Any

import pytest
from harness import ROOT, collsim, refusal, rows

MODEL = ("--engine", "loggp", "--model", ROOT / "examples" / "textbook-loggp.json")
HAN = "1 # one\nallreduce 1\nglobal_communicator 1\n1 2\n0 tuned\n65536 han @simple\n"
DOUBLING: dict[str, Any] = {"algorithm=MPIR_Allreduce_intra_recursive_doubling": {}}
HALVING: dict[str, Any] = {"algorithm=MPIR_Allreduce_intra_reduce_scatter_allgather": {}}
TUNE = "UCC_TL_UCP_TUNE="


def tree(allreduce: dict[str, Any]) -> str:
    """As many collectives as MPICH wants."""
    return json.dumps({"collective=allreduce": allreduce,
                       **{f"collective=other{n}": {"algorithm=x": {}} for n in range(43)}})


def running(library: str, text: str, *sweep: Any) -> list[str | None]:
    Path("site").write_text(text)
    return [cell["algorithm"] for cell in rows("audit", "allreduce", "--library", library,
                                               "--rules", "site", *MODEL, *sweep, status=None)]


def test_han_rules_hold_only_on_shared_nodes() -> None:
    found = running("openmpi-5.0", HAN, "--nodes", 2, "--ppn", "1,2", "--size", "8,64K")
    assert [str(name).startswith(("smp", "han")) for name in found] == [False, False, False, True]
    assert str(found[3]).startswith("smp")
    assert running("openmpi-5.0", HAN.replace("tuned", "adapt"), "--nodes", 2, "--ppn", 2,
                   "--size", 8) == [None]


def test_tuned_rules_alone_do_not_take_a_call_from_han() -> None:
    rules = "1\n2 1\n1 1\n0 4 0 0\n"
    sweep = "--nodes", 2, "--ppn", 2, "--size", "8K"
    assert str(running("openmpi-5.0", rules, *sweep)[0]).startswith("han")
    assert running("openmpi-5.0-tuned", rules, *sweep) == ["ring"]
    assert "openmpi-5.0-tuned" in collsim("audit", "allreduce", "--library", "openmpi-5.0",
                                          "--rules", "site", *MODEL, *sweep).stderr


def test_mpich_tests_are_tried_in_order() -> None:
    text = tree({"comm_avg_ppn<=2": {"avg_msg_size<64": DOUBLING, "avg_msg_size=any": HALVING},
                 "comm_size=any": DOUBLING})
    assert running("mpich-4.0-flat", text, "--ranks", 8, "--ppn", "2,4", "--size", "56,64") == [
        "recursive_doubling", "reduce_scatter_allgather", *["recursive_doubling"] * 2]
    assert running("mpich-4.0-flat", tree(HALVING), "--ranks", 8, "--size", 8) == [None]


def test_ucc_sections_test_nodes_and_set_radices() -> None:
    text = ("[team_size=8 ppn=1 nnodes=8]\nUCC_TL_UCP_ALLREDUCE_KN_RADIX=8\n"
            f"{TUNE}allreduce:0-32k:@0#allreduce:32k-inf:@dbt\n")
    found = running("ucc-1.8", text, "--ranks", 8, "--ppn", "1,2", "--size", "16K,32K")
    assert found[:2] == ["knomial:radix=8", "dbt"]
    assert all(str(name).startswith("sra_knomial") for name in found[2:])


@pytest.mark.parametrize("library, text, finding", [
    ("openmpi-5.0", HAN.replace("1 2", "2 2"), "site:4: dropped: han expects a first comm"),
    ("openmpi-5.0", HAN.replace("1 2", "1 3"), "dropped: the file ends"),
    ("openmpi-5.0", HAN.replace("simple", "fast"), "site:6: dropped"),
    ("openmpi-5.0", HAN.replace("1 2", "1 1"), "site:6: misread"),
    ("openmpi-5.0", HAN.replace("65536", "0"), "out of order"),
    ("openmpi-5.0", HAN.replace("allreduce", "scan").replace("@simple", ""), "no effect"),
    ("openmpi-4.1", HAN, "han is off"),
    ("mpich-4.0", "{", "aborts"),
    ("mpich-4.0", json.dumps({"collective=allreduce": DOUBLING}), "1 of its 44"),
    ("mpich-4.0", tree({"comm_size<=4": DOUBLING}), "no branch takes"),
    ("mpich-4.0", tree({"ranks=4": DOUBLING}), "no test"),
    ("mpich-4.0", tree({"avg_msg_size<4k": DOUBLING, "count=any": DOUBLING}), "misread"),
    ("mpich-5.0", tree({"algorithm=MPIR_Allreduce_intra_recexch": {}}), "lacks its parameter k"),
    ("ucc-1.8", "[team_size=2-inf]\n", "site:1: dropped"),
    ("ucc-1.8", f"{TUNE}allreduce:@0\n{TUNE}bcast:@0\n", "site:2: dropped"),
    ("ucc-1.8", TUNE + "allreduce:@0#" * 40, "499"),
    ("ucc-1.8", f"{TUNE}allreduce:8-8:@0\n", "discards"),
    ("ucc-1.8", f"{TUNE}allreduce:0-4k:@0#bcast:@0#allreduce:2k-inf:@1\n", "1 and 3 overlap"),
    ("ucc-1.8", f"{TUNE}allreduce:@fast\n", "discards"),
    ("ucc-1.8", f"{TUNE}allreduce:@0\n[ppn=1]\n{TUNE}bcast:@0\n", "site:3: misread"),
    ("ucc-1.8", "UCC_TL_UCP_BCAST_KN_RADIX=0-1k:4\n", "hangs")])
def test_mistakes(library: str, text: str, finding: str) -> None:
    Path("site").write_text(text)
    assert finding in collsim("audit", "--library", library, "--rules", "site", status=1).stderr


@pytest.mark.parametrize("library, text, finding", [
    ("mpich-4.0", tree(HALVING), "no test keeps reduce_scatter_allgather from a user-defined"),
    ("ucc-1.8", f"[ppn=1-4]\n{TUNE}bcast:@0\n[ppn=4-8]\n{TUNE}bcast:@1\n", "no fixed order"),
    ("mpich-4.0", tree({"algorithm=MPIDI_POSIX_mpi_allreduce_release_gather": {}}), "leaves out"),
    ("ucc-1.8", "[vendor=intel]\n", "left out")])
def test_cautions(library: str, text: str, finding: str) -> None:
    Path("site").write_text(text)
    assert finding in collsim("audit", "--library", library, "--rules", "site").stderr


@pytest.mark.parametrize("bound, cautions", [("<524288", 0), ("<=524287", 0), ("<524287", 1)])
def test_a_gap_of_mpichs_own_tree_counts_only_where_it_grows(bound: str, cautions: int) -> None:
    """MPICH's own tree gives unequal blocks to pairwise from 512 KiB."""
    def leaf(name: str) -> dict[str, Any]:
        return {f"algorithm=MPIR_Reduce_scatter_intra_{name}": {}}

    by_size = {f"total_msg_size{bound}": leaf("recursive_halving"),
               "total_msg_size=any": leaf("pairwise")}
    Path("site").write_text(json.dumps({**json.loads(tree({"algorithm=x": {}})),
                                        "collective=reduce_scatter": {
        "is_commutative=yes": by_size, "is_commutative=no": leaf("recursive_doubling")}}))
    found = collsim("audit", "--library", "mpich-4.0", "--rules", "site").stderr
    assert found.count("no test keeps pairwise from unequal blocks") == cautions


def test_one_file_for_each_layer() -> None:
    Path("site").write_text(HAN)
    assert "same layer" in refusal("audit", "--library", "openmpi-5.0", *["--rules", "site"] * 2)


def test_each_ppn_has_its_own_cells() -> None:
    sweep = "audit", "bcast", "--library", "openmpi-5.0", *MODEL, "--size", 8, "--ppn", "1,4"
    assert [(cell["ppn"], cell["nodes"], cell["ranks"]) for cell in rows(*sweep, "--nodes", "2,3")
            ] == [(1, 2, 2), (1, 3, 3), (4, 2, 8), (4, 3, 12)]
    assert "not both" in refusal(*sweep, "--nodes", 2, "--ranks", 2)
