/* A gather whose root takes the blocks in the order they come. See common.h. */
#include "common.h"

enum { NONE, ASSUMES_RANK_ORDER, READS_BEFORE_WAIT };

/* The barrier keeps a rank's next block from being taken for another rank's. */
static int gather(int fault, const void *send, int send_count, MPI_Datatype send_type, void *recv,
                  int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    if (rank != root) {
        MPI_Send(send, send_count, send_type, root, 0, comm);
        return MPI_Barrier(comm);
    }
    const Call call = call_of(fault, type, MPI_SUM, comm), *c = &call;
    if (send != MPI_IN_PLACE)
        MPI_Sendrecv(send, send_count, send_type, root, 0, at(c, recv, (long)root * count), count,
                     type, root, 0, comm, MPI_STATUS_IGNORE);
    char *block = malloc(count * c->extent);
    for (int turn = 0; turn < c->ranks - 1; turn++) {
        MPI_Request request;
        MPI_Status status;
        MPI_Irecv(block, count, c->type, MPI_ANY_SOURCE, 0, c->comm, &request);
        if (c->fault == READS_BEFORE_WAIT)
            memmove(block, block, count * c->extent);
        MPI_Wait(&request, &status);
        long source = c->fault == ASSUMES_RANK_ORDER ? turn + (turn >= root) : status.MPI_SOURCE;
        copy(c, block, at(c, recv, source * count), count);
    }
    free(block);
    return MPI_Barrier(comm);
}

#define VARIANT(name, fault)                                                                       \
    int name(const void *send, int send_count, MPI_Datatype send_type, void *recv, int count,      \
             MPI_Datatype type, int root, MPI_Comm comm)                                           \
    {                                                                                              \
        return gather(fault, send, send_count, send_type, recv, count, type, root, comm);          \
    }

VARIANT(repaired, NONE)
VARIANT(assumes_rank_order, ASSUMES_RANK_ORDER)
VARIANT(reads_before_wait, READS_BEFORE_WAIT)
