"""Rarer MPI in loaded code: each engine times it alike, and a check judges it rightly."""
from pathlib import Path

import pytest
from harness import rows, write_cluster

FREE = "--send-overhead", 0, "--receive-overhead", 0
PLAIN = "--type", "double", "--plain"
each_machine = pytest.mark.parametrize("engine, properties", [
    ("smpi", {}), ("smpi", {"collsim/sockets": 1}), ("flow", {})])


def bcast(body):
    Path("own.c").write_text(f"""#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#define IGNORE MPI_STATUS_IGNORE
int own(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{{
    int rank, ranks, flag = 0;
    MPI_Request request;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    {body};
    return MPI_SUCCESS;
}}
""")
    return "bcast", "--load", "own.c"


def linear(send, receive="MPI_Recv(buffer, count, type, root, 0, comm, IGNORE)"):
    return bcast(f"""if (rank != root) {{ {receive}; }}
                     for (int to = 0; to < ranks && rank == root; to++)
                         if (to != root) {{ {send}; }}""")


def timed(function, engine, properties, size="1M", status=0):
    (row,) = rows("run", *function, "--ranks", 2, "--size", size, "--engine", engine, *FREE,
                  "--platform", write_cluster("p.xml", properties=properties), status=status)
    return row


def kinds(function, *options, status):
    (row,) = rows("check", *function, *options, status=status)
    return [fault["kind"] for fault in row["faults"]]


@each_machine
def test_a_header_beside_the_payload_arrives(engine, properties):
    row = timed(bcast("""int rest = rank == root ? count - 1 : 0;
        MPI_Aint places[2];
        MPI_Datatype both;
        MPI_Get_address(&rest, places);
        MPI_Get_address(buffer, places + 1);
        MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT, type}, &both);
        MPI_Type_commit(&both);
        if (rank == root) MPI_Send(MPI_BOTTOM, 1, both, 1, 0, comm);
        else MPI_Recv(MPI_BOTTOM, 1, both, root, 0, comm, IGNORE);
        MPI_Type_free(&both);
        if (rest != count - 1) return MPI_ERR_OTHER"""), engine, properties)
    assert row["bytes_sent"] == 4 + 8


def test_an_overrun_in_a_type_of_addresses_names_its_block():
    function = bcast("""MPI_Aint places[2];
        MPI_Datatype both;
        MPI_Get_address(&flag, places);
        MPI_Get_address(buffer, places + 1);
        MPI_Type_create_struct(2, (int[]){1, 2 * count}, places, (MPI_Datatype[]){MPI_INT, type},
                               &both);
        MPI_Type_commit(&both);
        MPI_Bcast(MPI_BOTTOM, 1, both, root, comm)""")
    (row,) = rows("check", *function, "--ranks", 2, "--count", 1, *PLAIN, status=1)
    assert "elements 0 to 1 of its 1-element" in row["faults"][0]["message"]


PACKS = """int size = 8 * count, at = 0;
    char *packed = malloc(size);
    if (rank == root) MPI_Pack(buffer, count, type, packed, size, &at, comm);
    if (rank == root) MPI_Send(packed, size, MPI_PACKED, 1, 0, comm);
    else MPI_Recv(packed, size, MPI_PACKED, root, 0, comm, IGNORE);
    if (rank != root) MPI_Unpack(packed, size, &at, buffer, count, type, comm);
    free(packed)"""


@each_machine
def test_packing_costs_a_copy(engine, properties):
    """Two copies at 10 GB/s, and a message at 12.5 GB/s."""
    row = timed(bcast(PACKS), engine, properties)
    assert row["bytes_copied"] == 2 << 20
    assert row["time_us"] == pytest.approx(2 * 2**20 / 10e3 + 2**20 / 12.5e3, rel=0.02)


@each_machine
def test_packing_past_the_buffer_fails(engine, properties):
    function = bcast(PACKS.replace("packed, size, &at, comm", "packed, size - 1, &at, comm"))
    assert "MPI_Pack" in timed(function, engine, properties, status=3)["note"]


MATCHES = """MPI_Message first, second;
    int sizes[2];
    MPI_Status status;
    if (rank == root) MPI_Send(&rank, 1, MPI_INT, 1, 0, comm);
    if (rank == root) return MPI_Send(sizes, 0, MPI_INT, 1, 0, comm);
    MPI_Mprobe(root, 0, comm, &first, IGNORE);
    while (!flag) MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &flag, &second, IGNORE);
    MPI_Imrecv(&flag, 1, MPI_INT, &second, &request);
    MPI_Wait(&request, &status);
    MPI_Get_count(&status, MPI_INT, sizes + 1);
    MPI_Mrecv(&flag, 1, MPI_INT, &first, &status);
    MPI_Get_count(&status, MPI_INT, sizes);
    if (sizes[0] != 1 || sizes[1] != 0 || flag != root || first != MPI_MESSAGE_NULL) abort()"""


@each_machine
def test_a_matched_message_is_kept_for_its_receive(engine, properties):
    assert timed(bcast(MATCHES), engine, properties)["messages"] == 2


@each_machine
def test_a_function_that_sends_nothing_is_noted(engine, properties):
    assert "sent no message" in timed(bcast(""), engine, properties)["note"]
    inner = timed(bcast("MPI_Bcast(buffer, count, type, root, comm)"), engine, properties)
    assert "sent no message" not in (inner.get("note") or "")


def test_a_call_that_simgrid_lacks_is_no_fault():
    function = bcast("MPI_Comm both; MPI_Intercomm_merge(comm, 0, &both)")
    (row,) = rows("check", *function, "--ranks", 2, "--count", 1, "--engine", "smpi", status=2)
    assert row["status"] == "undecided" and "MPI_Intercomm_merge" in row["reason"]
    assert "which SimGrid lacks" in timed(function, "smpi", {}, status=3)["note"]


FREES = "MPI_Isend(buffer, count, type, to, 0, comm, &request); MPI_Request_free(&request)"


def test_a_freed_send_needs_an_answer():
    assert kinds(linear(FREES), "--ranks", 2, status=1)[0] == "buffer-race"
    answered = linear(f"{FREES}; MPI_Recv(0, 0, MPI_INT, to, 1, comm, IGNORE)",
                      "MPI_Recv(buffer, count, type, root, 0, comm, IGNORE);"
                      "MPI_Send(0, 0, MPI_INT, root, 1, comm)")
    assert kinds(answered, "--ranks", "2,3", status=0) == []


@pytest.mark.parametrize("bound, status", [("i < 10000", 1), ("1", 0)])
def test_a_loop_of_tests_may_not_give_up(bound, status):
    function = linear("MPI_Send(buffer, count, type, to, 0, comm)",
                      f"""MPI_Irecv(buffer, count, type, root, 0, comm, &request);
                          for (int i = 0; {bound} && !flag; i++)
                              MPI_Test(&request, &flag, IGNORE)""")
    assert ("leak" in kinds(function, "--ranks", 2, "--count", 1, *PLAIN, status=status)) == status


@pytest.mark.parametrize("spare, faults", [("0", ["bad-argument"]), ("MPI_BSEND_OVERHEAD", [])])
def test_a_buffered_send_needs_its_overhead(spare, faults):
    function = linear(f"""int size = 8 * count + {spare};
                          void *room = malloc(size);
                          MPI_Buffer_attach(room, size);
                          MPI_Bsend(buffer, count, type, to, 0, comm);
                          MPI_Buffer_detach(&room, &size);
                          free(room)""")
    found = kinds(function, "--ranks", 2, "--count", 1, *PLAIN, status=len(faults))
    assert found[:1] == faults


def test_an_inner_collective_takes_blocks_of_2_gib_in_differing_types():
    function = bcast("""MPI_Datatype column, narrow;
        char *all = malloc(8L * count * ranks);
        MPI_Type_vector(count, 1, ranks, type, &column);
        MPI_Type_create_resized(column, 0, 8, &narrow);
        MPI_Type_commit(&narrow);
        MPI_Gather(buffer, count, type, all, 1, narrow, root, comm);
        free(all)""")
    assert timed(function, "flow", {}, size="2G")["bytes_sent"] == 2 << 30


@pytest.mark.parametrize("name", ["FLOAT", "LONG"])
def test_a_reduction_is_tried_on_the_other_widths(name):
    Path("own.c").write_text(f"""#include <mpi.h>
        int own(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
        {{ return MPI_Allreduce(in, out, type == MPI_{name} ? count / 2 : count, type, op, comm); }}
        """)
    (row,) = rows("check", "allreduce", "--load", "own.c", "--ranks", 2, status=1)
    assert row["faults"][0]["type"] == name.lower()


# Each makes `made`, with the bytes of its element's doubles and its extent as MPI defines them.
TYPES = {
    "indexed": ("MPI_Type_indexed(2, (int[]){1, 1}, (int[]){1, 3}, MPI_DOUBLE, &made)",
                "8, 24", 24),
    "of_padded": ("MPI_Type_create_resized(MPI_DOUBLE, 0, 24, &inner);"
                  "MPI_Type_contiguous(2, inner, &made)", "0, 24", 48),
    "vector": ("MPI_Type_create_resized(MPI_DOUBLE, 0, 16, &inner);"
               "MPI_Type_vector(2, 1, 2, inner, &made)", "0, 32", 48),
    "swapped": ("MPI_Type_indexed(2, (int[]){1, 1}, (int[]){1, 0}, MPI_DOUBLE, &made)", "8, 0", 16),
    "subarray": ("MPI_Type_create_subarray(2, (int[]){2, 3}, (int[]){2, 1}, (int[]){0, 1},"
                 "MPI_ORDER_C, MPI_DOUBLE, &made)", "8, 32", 48),
    "struct": ("MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){0, 8, 16},"
               "(MPI_Datatype[]){MPI_DOUBLE, MPI_DOUBLE, MPI_INT}, &made)", "0, 8", 24),
}


@pytest.mark.parametrize("engine", ["smpi", "symbolic"])
@pytest.mark.parametrize("name", TYPES)
def test_elements_of_a_type_with_gaps_lie_an_extent_apart(name, engine):
    make, places, extent = TYPES[name]
    function = bcast(f"""MPI_Datatype inner = MPI_DATATYPE_NULL, made;
        double values[32] = {{0}};
        const int places[] = {{{places}}};
        {make};
        MPI_Type_commit(&made);
        for (int i = 0; i < 6 && rank == root; i++)
            values[(i / 2 * {extent} + places[i % 2]) / 8] = i + 1;
        if (rank == root) MPI_Send(values, 3, made, 1 - root, 0, comm);
        else MPI_Recv(values, 3, made, root, 0, comm, IGNORE);
        for (int i = 0; i < 6; i++)
            if (values[(i / 2 * {extent} + places[i % 2]) / 8] != i + 1) return MPI_ERR_OTHER;
        MPI_Type_free(&made);
        if (inner != MPI_DATATYPE_NULL) MPI_Type_free(&inner);
        MPI_Bcast(buffer, count, type, root, comm)""")
    assert kinds(function, "--ranks", 2, "--count", 1, *PLAIN, "--engine", engine, status=0) == []


@pytest.mark.parametrize("member, name", [("int first[2]", "MPI_2INT"),
                                          ("long double first", "MPI_LONG_DOUBLE")])
def test_a_struct_is_as_long_as_in_c(member, name):
    function = bcast(f"""struct {{ {member}; int second; }} both;
        MPI_Datatype made;
        MPI_Aint lower, extent;
        MPI_Type_create_struct(2, (int[]){{1, 1}}, (MPI_Aint[]){{0, sizeof both.first}},
                               (MPI_Datatype[]){{{name}, MPI_INT}}, &made);
        MPI_Type_get_extent(made, &lower, &extent);
        if (extent != sizeof both) abort()""")
    assert timed(function, "smpi", {})["status"] == "ok"
