/* A gather in which the root takes the blocks node by node. All faults are synthetic. */
#include "common.h"

enum {
    NONE,
    OFFSET_IN_INT,
    INDEX_IN_INT,
    SEND_EXTENT,
    SEND_COUNT,
    READS_IGNORED_TYPE,
    TESTS_IGNORED_COUNT,
    IN_PLACE_BY_COUNT,
    TESTS_IGNORED_BUFFER,
    EQUAL_NODES,
    ANY_SOURCE
};

/* Fills in the lowest rank of each rank's node, and returns the size of the caller's. */
static int find_leaders(int rank, MPI_Comm comm, int *leaders)
{
    MPI_Comm node;
    int leader, width;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &width);
    MPI_Allreduce(&rank, &leader, 1, MPI_INT, MPI_MIN, node);
    MPI_Comm_free(&node);
    MPI_Allgather(&leader, 1, MPI_INT, leaders, 1, MPI_INT, comm);
    return width;
}

static char *block_of(const Call *c, void *out, int count, int rank)
{
    if (c->fault == OFFSET_IN_INT && (long)count * c->extent <= 0x7fffffff)
        return (char *)out + (int)((long)rank * count * c->extent);
    return at(c, out, c->fault == INDEX_IN_INT ? (int)((long)rank * count) : (long)rank * count);
}

static void receive_by_node(const Call *c, void *out, int count, const int *leaders, int width)
{
    for (int leader = 0; leader < c->ranks; leader++) {
        for (int rank = 0, taken = 0; rank < c->ranks; rank++) {
            if (leaders[rank] != leader || (c->fault == EQUAL_NODES && taken++ >= width))
                continue;
            if (rank != c->rank)
                get(c, block_of(c, out, count, rank), count, rank);
        }
    }
}

static void receive_as_they_come(const Call *c, void *out, int count)
{
    for (int i = 1; i < c->ranks; i++) {
        MPI_Status status;
        MPI_Probe(MPI_ANY_SOURCE, 0, c->comm, &status);
        get(c, block_of(c, out, count, status.MPI_SOURCE), count, status.MPI_SOURCE);
    }
}

static int gather(int fault, const void *in, int sent, MPI_Datatype send_type, void *out, int count,
                  MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, ranks, size, width = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int leaders[ranks];
    if (fault != ANY_SOURCE)
        width = find_leaders(rank, comm, leaders);
    if (fault == READS_IGNORED_TYPE)
        MPI_Type_size(type, &size);
    if ((fault == TESTS_IGNORED_COUNT && count < 0) || (fault == TESTS_IGNORED_BUFFER && !out))
        return MPI_ERR_ARG;
    if (rank != root)
        return MPI_Send(in, sent, send_type, root, 0, comm);

    Call c = call_of(fault, type, MPI_OP_NULL, comm);
    int copies = fault == IN_PLACE_BY_COUNT ? sent != 0 : in != MPI_IN_PLACE;
    if (copies && fault == SEND_EXTENT && sent == count)
        c.extent = call_of(fault, send_type, MPI_OP_NULL, comm).extent;
    if (copies)
        MPI_Sendrecv(in, sent, send_type, root, 1, block_of(&c, out, count, root),
                     fault == SEND_COUNT ? sent : count, type, root, 1, comm, MPI_STATUS_IGNORE);
    if (fault == ANY_SOURCE)
        receive_as_they_come(&c, out, count);
    else
        receive_by_node(&c, out, count, leaders, width);
    return MPI_SUCCESS;
}

#define VARIANT(name, fault)                                                                       \
    int name(const void *in, int sent, MPI_Datatype send_type, void *out, int count,               \
             MPI_Datatype type, int root, MPI_Comm comm)                                           \
    {                                                                                              \
        return gather(fault, in, sent, send_type, out, count, type, root, comm);                   \
    }

VARIANT(repaired, NONE)
VARIANT(offset_in_int, OFFSET_IN_INT)
VARIANT(index_in_int, INDEX_IN_INT)
VARIANT(send_extent, SEND_EXTENT)
VARIANT(send_count, SEND_COUNT)
VARIANT(reads_ignored_type, READS_IGNORED_TYPE)
VARIANT(tests_ignored_count, TESTS_IGNORED_COUNT)
VARIANT(in_place_by_count, IN_PLACE_BY_COUNT)
VARIANT(tests_ignored_buffer, TESTS_IGNORED_BUFFER)
VARIANT(equal_nodes, EQUAL_NODES)
VARIANT(any_source, ANY_SOURCE)
