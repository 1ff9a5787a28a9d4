"""The MPI libraries that the system has, whose versions differ between distributions."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest


def installed(name: str) -> str:
    """Such as `openmpi-4.1` for `openmpi`. Skips the test if there is none."""
    if not shutil.which(f"mpicc.{name}"):
        pytest.skip(f"{name} is not installed")
    printed = subprocess.check_output([f"mpirun.{name}", "--version"], text=True)
    return f"{name}-{re.findall(r'([0-9]+[.][0-9]+)[.][0-9]', printed)[0]}"


def run_on_open_mpi(source: Path, ranks: int, *flags: str) -> str:
    """Everything that the file's `main` prints."""
    # Version 5 refuses the loopback interface, and needs none on one node.
    loopback = ["--mca", "oob_tcp_if_include", "lo"] if installed("openmpi") < "openmpi-5" else []
    env = {**os.environ, "OMPI_CC": "cc", "OMPI_ALLOW_RUN_AS_ROOT": "1",
           "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    subprocess.run(["mpicc.openmpi", "-DWITH_MAIN", *flags, source, "-o", "program"], env=env,
                   check=True)
    return subprocess.check_output(
        ["timeout", "120", "mpirun.openmpi", "--oversubscribe", "--bind-to", "none", "--mca",
         "mpi_yield_when_idle", "1", "--mca", "pml", "ob1", "--mca", "btl", "self,vader", *loopback,
         "-np", str(ranks), "./program"],
        env=env, text=True, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT)
