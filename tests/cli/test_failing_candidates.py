"""A candidate that fails is left out where it does, and the tuning goes on."""
import json
from pathlib import Path

from drawn import MODEL
from harness import collsim, rows

# Sends nothing, so it wins wherever it returns.
SOURCE = """#include <mpi.h>
#include <stdlib.h>
int brittle(const void *send, int count, MPI_Datatype type, void *recv, int recv_count,
            MPI_Datatype recv_type, MPI_Comm comm)
{
    if (count > 64)
        abort();
    return MPI_SUCCESS;
}
"""


def tune(*options, **more):
    Path("own.c").write_text(SOURCE)
    return collsim("tune", "allgather", "--load", "own.c", *MODEL, "--count", "16,256", "--jobs", 1,
                   "-o", "t.json", *options, **more)


def test_the_others_take_over():
    result = tune("--algorithm", "brittle,ring", "--ranks", 4)
    assert result.stderr.count("allgather brittle failed on 4 ranks") == 1
    failed = json.loads(Path("t.json").read_text())["source"]["failed"]
    assert {each["algorithm"] for each in failed} == {"brittle"}
    assert min(each["count"] for each in failed) > 64
    chosen = rows("select", "t.json", "allgather", "--ranks", 4, "--count", "16,256")
    assert [row["algorithm"] for row in chosen] == ["brittle", "ring"]


def test_no_rule_is_written_where_all_fail():
    result = tune("--algorithm", "brittle,neighbor", "--ranks", 3, status=3)
    assert "no other candidate is left" in result.stderr and not Path("t.json").exists()
