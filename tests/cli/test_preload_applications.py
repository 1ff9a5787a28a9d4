"""Real applications pass their own checks while a table forces our algorithms on them.

By default only hpcc runs, on three ranks. COLLSIM_TEST_APPLICATIONS=1 adds five and six ranks, and
ScaLAPACK's Fortran testers on both libraries, from Debian's scalapack-mpi-test.
"""
import os
import re
from pathlib import Path

import pytest

from preloading import Preloading, forcing_table, served

EVERY = os.environ.get("COLLSIM_TEST_APPLICATIONS")
GRIDS = {3: (1, 3), 5: (5, 1), 6: (2, 3)}


def installed(pattern):
    return next(Path("/usr").glob(pattern), None) or pytest.skip(f"/usr/{pattern} is absent")


def write_input(name, sample, values):
    """The package's sample, with the values at the start of the lines that `values` names."""
    text = sample.read_text()
    for label, value in values.items():
        text, n = re.subn(rf"^[\d \t]+(?={label}\s*$)", f"{value} ", text, count=1, flags=re.M)
        assert n == 1, label
    Path(name).write_text(text)


def run_hpcc(mpi, ranks, **options):
    rows, columns = GRIDS[ranks]
    write_input("hpccinf.txt", installed("share/doc/hpcc/examples/_hpccinf.txt"),
                {"Ns": 200 if EVERY else 60, "NBs": 10, "Ps": rows, "Qs": columns})
    result = mpi.launch(ranks, installed("bin/hpcc"), table=forcing_table(), **options)
    return result, Path("hpccoutf.txt").read_text()


@pytest.mark.parametrize("ranks", GRIDS if EVERY else [3])
def test_hpcc(tmp_path, ranks):
    result, output = run_hpcc(Preloading("openmpi", tmp_path), ranks)
    summary = dict(re.findall(r"^(\w+)=(.*)$", output, re.M))
    assert summary["Success"] == "1" and "PASSED" in output and "FAILED" not in output
    # RandomAccess allows a few errors, and on five or six ranks it has some without the preload.
    assert re.findall(r"errors in \d+ locations \((\w+)\)", output) == ["passed"] * 4
    assert float(summary["MPIFFT_maxErr"]) < 1e-12
    calls = served(result)
    print(calls)
    assert set(calls) == {"allreduce", "alltoall", "barrier", "bcast", "gather", "reduce"}
    assert all(ours > 0 and left == 0 for ours, left in calls.values())


def run_lu(mpi, ranks, **options):
    rows, columns = GRIDS[ranks]
    write_input("LU.dat", installed("share/scalapack/LU.dat"),
                {"number of NB's": 1, "number of NRHS's": 2, "Number of NBRHS's": 1,
                 r"number of process grids.*": 2, "values of P": f"{rows} {columns}",
                 "values of Q": f"{columns} {rows}"})
    return mpi.launch(ranks, installed(f"lib/*/scalapack/{mpi.name}-tests/xdlu"),
                      table=forcing_table(), **options)


@pytest.mark.skipif(not EVERY, reason="set COLLSIM_TEST_APPLICATIONS=1")
@pytest.mark.parametrize("ranks", GRIDS)
@pytest.mark.parametrize("library", ["openmpi", "mpich"])
def test_scalapack(tmp_path, library, ranks):
    result = run_lu(Preloading(library, tmp_path), ranks)
    assert re.search(r" [1-9]\d* tests completed and passed.*\n +0 tests completed and failed.*\n"
                     r" +0 tests skipped", result.stdout), result.stdout
    calls = served(result)
    print(calls, result.stdout.count("PASSED"), "passed")
    assert {"allreduce", "bcast", "reduce"} <= set(calls)
    assert all(ours > 0 and left == 0 for ours, left in calls.values())
