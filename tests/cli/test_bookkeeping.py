"""Bookkeeping that shares an allocation with payload survives a timed run."""
import os
import subprocess
from pathlib import Path
from typing import Any

import pytest
from harness import COLLSIM, rows

ENGINES = pytest.mark.parametrize("engine", ["smpi", "loggp"])

# A chain bcast. Each hop forwards as many bytes as a header says, so a lost header shows in the
# traffic. The header lies in front of the payload or behind it.
CHAIN = """
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
int chain(void *b, int n, MPI_Datatype t, int root, MPI_Comm c)
{
    int me, p, size, spare[2] = {0, 0};
    MPI_Comm_rank(c, &me);
    MPI_Comm_size(c, &p);
    MPI_Type_size(t, &size);
    int bytes = n * size, whole = bytes + 8, length = -1;
    char *block = ALLOCATE;
    int at = BEHIND ? bytes : 0, data = BEHIND ? 0 : 8;
    if (me == 0) {
        memcpy(block + data, b, bytes);
        ((int *)(block + at))[1] = whole;
        memmove(block + at, block + at + 4, 4);
    } else {
        memcpy(block + at, &length, 4);
        memcpy(block + at + 4, &length, 4);
        MPI_Recv(block, whole, MPI_BYTE, me - 1, 0, c, MPI_STATUS_IGNORE);
        memcpy(b, block + data, bytes);
    }
    STEP;
    memcpy(spare, block + at, 8);
    if (spare[1] != (me == 0 ? whole : 0))
        return MPI_ERR_OTHER;
    memset(block + at + 4, 0, 4);
    if (me + 1 < p)
        MPI_Send(block, spare[0], MPI_BYTE, me + 1, 0, c);
    free(block);
    return MPI_SUCCESS;
}
"""
STEPS = {
    "plain": ("malloc(whole)", ""),
    "calloc": ("calloc(whole, 1)", ""),
    "realloc": ("malloc(whole)", "block = realloc(block, 2 * (size_t)whole)"),
    "moved": ("malloc(whole + 5000L)",
              "memmove(block + 4999, block, whole); memmove(block, block + 4999, whole)"),
    "reduced": ("malloc(whole)",
                "*(int *)(block + at) -= 5; length = 5; "
                "MPI_Reduce_local(&length, block + at, 1, MPI_INT, MPI_SUM)"),
    "cleared": ("memset(malloc(whole), 0, whole)", ""),
}


def chain(step: str, behind: int) -> list[str]:
    allocate, code = STEPS[step]
    Path("chain.c").write_text(
        CHAIN.replace("ALLOCATE", allocate).replace("STEP", code).replace("BEHIND", str(behind)))
    return ["run", "bcast", "--load", "chain.c", "--platform", "ethernet-10g"]


@ENGINES
@pytest.mark.parametrize("step, behind", [("plain", 0), ("plain", 1), ("calloc", 0),
                                          ("realloc", 1), ("moved", 1), ("reduced", 0)])
def test_a_header_travels_with_its_payload(engine: str, step: str, behind: int) -> None:
    found: list[dict[str, Any]] = rows(*chain(step, behind), "--engine", engine, "--ranks", 4,
                                       "--size", "8,40K,1M,256M")
    assert [row["bytes_sent"] for row in found] == [
        3 * (size + 8) for size in (8, 40 << 10, 1 << 20, 256 << 20)]


@ENGINES
@pytest.mark.parametrize("step, size, spare_kib", [("realloc", "1G", 8 << 10),
                                                   ("cleared", "64M", 80 << 10)])
def test_memory_does_not_grow_with_such_messages(engine: str, step: str, size: str,
                                                 spare_kib: int) -> None:
    """A function that fills its scratch holds it for real, but on one rank at a time."""
    def peak(size: str) -> int:
        process = subprocess.Popen([COLLSIM, *chain(step, 1), "--engine", engine, "--ranks", "8",
                                    "--size", size], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak(size) < peak("8") + spare_kib
