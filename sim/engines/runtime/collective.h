/* A collective that a function calls. The catalogue runs it, in a context of its own. */
#pragma once

#include "algorithms/base/collective.h"
#include "sim/engines/runtime/communicator.h"
#include "sim/engines/runtime/numbers.h"

/* The send or the receive arguments. */
typedef struct {
    void *buffer;
    gint64 count;
    MPI_Datatype type;
    Numbers counts, places;    /* of a v or w form, in place of `count` */
    const MPI_Datatype *types; /* of a w form, whose places are in bytes */
} Side;

typedef struct {
    MpiCall call;
    CollCollective collective;
    gboolean has_types; /* an alltoallv that is MPI_Alltoallw */
    Side send, receive; /* a bcast has only the second */
    MPI_Op op;
    int root;
} CollectiveCall;

/* Runs it, or with a `request` starts it. */
int collective_call(CollectiveCall call, MPI_Comm comm, MPI_Request *request);
