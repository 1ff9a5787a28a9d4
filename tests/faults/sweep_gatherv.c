/* A gatherv in which the root takes the blocks in turn. All faults are synthetic. */
#include "common.h"

enum { NONE, OFFSET_IN_INT, SEND_AS_RECEIVED, READS_IGNORED_TYPE, ANY_SOURCE, WORLD_SIZE };

static char *block_at(const Call *c, void *out, int displacement)
{
    if (c->fault == OFFSET_IN_INT)
        return (char *)out + (int)(displacement * c->extent);
    return at(c, out, displacement);
}

static int gatherv(int fault, const void *in, int sent, MPI_Datatype send_type, void *out,
                   const int *counts, const int *displs, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    if (fault == READS_IGNORED_TYPE)
        MPI_Type_size(type, &size);
    if (rank != root)
        return MPI_Send(in, sent, send_type, root, 0, comm);

    Call c = call_of(fault, type, MPI_OP_NULL, comm);
    if (fault == WORLD_SIZE)
        MPI_Comm_size(MPI_COMM_WORLD, &c.ranks);
    if (in != MPI_IN_PLACE)
        MPI_Sendrecv(in, sent, fault == SEND_AS_RECEIVED ? type : send_type, root, 1,
                     block_at(&c, out, displs[root]), counts[root], type, root, 1, comm,
                     MPI_STATUS_IGNORE);
    for (int next = 1; next < c.ranks; next++) {
        MPI_Status status;
        MPI_Probe(fault == ANY_SOURCE ? MPI_ANY_SOURCE : (root + next) % c.ranks, 0, comm, &status);
        int source = status.MPI_SOURCE;
        get(&c, block_at(&c, out, displs[source]), counts[source], source);
    }
    return MPI_SUCCESS;
}

#define VARIANT(name, fault)                                                                       \
    int name(const void *in, int sent, MPI_Datatype send_type, void *out, const int *counts,       \
             const int *displs, MPI_Datatype type, int root, MPI_Comm comm)                        \
    {                                                                                              \
        return gatherv(fault, in, sent, send_type, out, counts, displs, type, root, comm);         \
    }

VARIANT(repaired, NONE)
VARIANT(offset_in_int, OFFSET_IN_INT)
VARIANT(send_as_received, SEND_AS_RECEIVED)
VARIANT(reads_ignored_type, READS_IGNORED_TYPE)
VARIANT(any_source, ANY_SOURCE)
VARIANT(world_size, WORLD_SIZE)
