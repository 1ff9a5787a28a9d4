"""Debian's Open MPI and our algorithms post, wait and reduce in the same order."""
import subprocess
from pathlib import Path

import pytest

from harness import ROOT
from installed_mpi import installed, mpirun
from recordings import EDGES, PINNED

MOST_RANKS = 12
FIELDS = ["collective", "id", "ranks", "count", "root", "segment", "fanout", "choice"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if installed("openmpi") != "openmpi-4.1":
        pytest.skip("the test calls the inner functions of Open MPI 4.1")
    path = tmp_path_factory.mktemp("call_order") / "call_order"
    sources = [*ROOT.glob("tests/openmpi/*.c"), *ROOT.glob("algorithms/**/*.c")]
    subprocess.run(["mpicc.openmpi", "-std=c11", "-I", ROOT, *sources, "-o", path], check=True)
    return path


def compare(program, cases):
    Path("cases").write_text("".join(" ".join(str(c[f]) for f in FIELDS) + "\n" for c in cases))
    settings = {"coll": "tuned,basic,libnbc,self", "coll_tuned_use_dynamic_rules": 1,
                **{f"coll_tuned_{name}_algorithm": pin[0] for name, pin in PINNED.items()}}
    command = [*mpirun("openmpi"), "-np", str(max(case["ranks"] for case in cases)),
               *(word for key, value in settings.items() for word in ("--mca", key, str(value)))]
    result = subprocess.run([*command, program, "cases"], capture_output=True, text=True,
                            stdin=subprocess.DEVNULL, timeout=400)
    assert result.returncode == 0, result.stderr
    return result.stdout.split(), result.stderr


def test_every_algorithm_makes_the_librarys_calls(program):
    # Open MPI 4.1 has no sparbit.
    cases = [c for c in EDGES if c["ranks"] <= MOST_RANKS and c["algorithm"] != "sparbit"]
    assert len({(case["collective"], case["id"]) for case in cases}) == 57
    verdicts, logs = compare(program, cases)
    assert verdicts == ["same"] * len(cases), logs


def test_equal_traffic_in_another_order_differs(program):
    cases = [("scatter", 1, 4, 10, 0, 0, 0, "linear_nb"), ("alltoall", 2, 4, 10, 0, 0, 0, "linear"),
             ("bcast", 8, 7, 70, 0, 0, 0, "scatter_allgather:proxy=isend")]
    verdicts, _ = compare(program, [dict(zip(FIELDS, case)) for case in cases])
    assert verdicts == ["differs"] * 3
