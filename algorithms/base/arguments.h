/* One call of a collective: the arguments of the MPI function, and where the ranks live. */
#pragma once

#include <mpi.h>

#include "algorithms/base/descriptor.h"
#include "algorithms/patterns/node_map.h"

struct CollCall {
    const void *send;  /* may be MPI_IN_PLACE; unused by bcast */
    void *recv;        /* bcast's buffer; prefix_total's prefix; MPI_IN_PLACE at a scatter's root */
    void *total;       /* prefix_total only */
    int64_t count;     /* at most INT_MAX; wide so that offsets made from it cannot overflow */
    const int *counts; /* each rank's block, where the signature has this in place of `count` */
    /* Optional: the P + 1 running sums of `counts`, from 0, so that no rank adds them up. */
    const int64_t *offsets;
    MPI_Datatype type;
    MPI_Op op;
    int root;
    MPI_Comm comm;
    const CollNodeMap *node_map; /* NULL: every rank on a node of its own */
};

/* The arguments of any collective as its caller gave them, those that MPI ignores included. */
typedef struct {
    const void *sendbuf;
    void *recvbuf, *total;
    int64_t sendcount, count;
    const int *sendcounts, *senddispls, *counts, *displs;
    MPI_Datatype sendtype, type;
    MPI_Op op;
    int root;
    MPI_Comm comm;
} CollArguments;
