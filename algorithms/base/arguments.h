/* One call of a collective: the arguments of the MPI function, and where the ranks live. */
#pragma once

#include <mpi.h>

#include "algorithms/base/descriptor.h"
#include "algorithms/patterns/blocks.h"
#include "algorithms/patterns/node_map.h"

/* The send or the receive buffer of a v collective. */
typedef struct {
    MPI_Datatype type;
    MPI_Aint extent;   /* coll_run() fills it in */
    int64_t count;     /* if it holds a single block */
    CollBlocks blocks; /* with `offsets`, if it holds one for each rank */
} CollSide;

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
    /* A v collective has these in place of counts and a type. NULL where MPI ignores that buffer,
     * or MPI_IN_PLACE stands for it. */
    const CollSide *sent, *received;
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
