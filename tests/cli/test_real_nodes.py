"""Exports that know nodes, held against the running libraries. See real_mpi.py for which."""
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest
from export_tables import Export
from harness import shared
from node_tables import at, write
from real_mpi import SOURCES, Call, Installation


class ShapedCluster(Installation):
    """Three private hosts, which share the ranks equally."""

    def run(self, ranks: int, flags: list[str], *program: Any) -> subprocess.CompletedProcess[str]:
        launcher = shared("testbed/shaped-cluster")
        if os.geteuid() != 0 or not shutil.which("tc"):
            pytest.skip("the shaped cluster needs root and iproute2")
        env = {**os.environ, "PPN": str(ranks // 3), "MPIRUN": self.program("mpirun"),
               "UCX_TLS": "self,tcp", "UCX_NET_DEVICES": "eth0", "UCC_TLS": "ucp,self",
               "UCC_LOG_FILE": "stderr"}
        return subprocess.run(["timeout", "120", launcher, "3", "1gbit", *flags, *program], env=env,
                              text=True, capture_output=True, stdin=subprocess.DEVNULL, check=False)


def functions(mpi: Installation, ranks: int, calls: list[Call], flags: list[str]) -> list[str]:
    seen = mpi.observe(ranks, calls, flags)
    assert all(each.right for each in seen)
    return [" ".join(function.split(",")[0].replace("ompi_coll_base_", "").replace("_intra", "")
                     for function in each.functions) for each in seen]


def test_open_mpi_runs_han_tuned_and_their_steps_as_named(tmp_path: Path) -> None:
    mpi = ShapedCluster("openmpi-5.0", tmp_path)
    flags = Export(write(mpi.library, [
        at(1, "allreduce", (3, 3), {0: "basic_linear"}), at(1, "bcast", (3, 3), {0: "knomial"}),
        at(1, "reduce", (3, 3), {0: "in-order_binary"}),
        at(3, "allreduce", (3, 3), {0: "smp", 1024: "default", 4096: "rabenseifner"}),
        at(3, "bcast", (3, 3), {0: "han_simple", 1024: "binomial"})]), mpi.library).flags
    # han makes its communicators in the first call of each variant.
    calls = [*(Call("allreduce", count) for count in (127, 128, 511, 512)), Call("bcast", 127),
             Call("bcast", 128), Call("allreduce", 8, flags="n")]
    ran = functions(mpi, 9, calls * 2, flags)[len(calls):]
    assert ran[0].split()[:2] == ["reduce_in_order_binary", "allreduce_basic_linear"]
    assert ran[0].endswith("bcast_knomial")
    assert ran[1:6] == ["reduce_in_order_binary bcast_knomial"] * 2 + [
        "allreduce_redscat_allgather", "bcast_knomial bcast_knomial", "bcast_binomial"]


@pytest.mark.parametrize("library", ["mpich-4.0", "mpich-5.0"])
def test_mpich_tells_ranks_a_node_apart(library: str, tmp_path: Path) -> None:
    mpi = Installation(library, tmp_path)
    flags = Export(write(library, [
        at(1, "allreduce", (2, 6), {0: "recursive_doubling"}),
        at(2, "allreduce", (3, 3), {0: "reduce_scatter_allgather"}),
        at(3, "allreduce", (2, 2), {0: "recursive_doubling", 1024: "smp"})]),
        library, *(["--mpich", mpi.prefix] if mpi.prefix else [])).flags
    assert not any("DEVICE_COLLECTIVE" in flag for flag in flags)

    def on(nodes: int, *calls: Call) -> list[str]:
        return functions(mpi, 6, list(calls), [*flags, f"MPIR_CVAR_NUM_CLIQUES={nodes}",
                                               "MPIR_CVAR_CLIQUES_BY_BLOCK=1"])

    assert on(3, Call("allreduce", 128), Call("allreduce", 128, flags="n")) == [
        "MPIR_Allreduce_reduce_scatter_allgather", "MPIR_Allreduce_recursive_doubling"]
    flat, composed, *_, warm = on(2, Call("allreduce", 127), *[Call("allreduce", 128)] * 7)
    assert flat == "MPIR_Allreduce_recursive_doubling"
    assert "MPIR_Allreduce_recursive_doubling" in composed.split()
    # Once the shared buffers are in use, only the leaders' step sends messages.
    assert warm == "MPIR_Allreduce_recursive_doubling" or library == "mpich-4.0"


def test_ucc_tells_ranks_a_node_apart(tmp_path: Path) -> None:
    mpi = ShapedCluster("ucc-1.8", tmp_path)
    flags = Export(write(mpi.library, [
        at(1, "allreduce", (3, 6), {0: "sra_knomial"}), at(2, "allreduce", (3, 3), {0: "dbt"})]),
        mpi.library).flags
    mpi.output("cc", "-shared", "-fPIC", "-o", tmp_path / "host_id.so", SOURCES / "host_id.c")
    flags += ["-x", f"LD_PRELOAD={tmp_path / 'host_id.so'}"]
    for ranks, name in [(3, "sra_knomial"), (6, "dbt")]:
        [ran] = functions(mpi, ranks, [Call("allreduce", 64)], flags)
        assert ran.startswith(f"ucc_tl_ucp_allreduce_{name}_init")
