/* What an MPI_Request stands for on the smpi engine. An algorithm never sees SMPI's own requests:
 * collsim matches the messages, and SMPI only carries them. */
#pragma once

#include "sim/engines/smpi/pmpi/communicators.h"
#include "sim/engines/smpi/pmpi/datatypes.h"

typedef enum {
    OPERATION_RECEIVE,
    OPERATION_SEND,
    OPERATION_SYNCHRONOUS_SEND,
    OPERATION_BUFFERED_SEND,
    OPERATION_LIBRARY /* SMPI's from start to end, such as a non-blocking collective */
} OperationKind;

typedef struct Operation Operation;
struct Operation {
    SimulatedRank *owner;
    const char *call; /* the one that made it */
    OperationKind kind;
    Data data;
    gint64 bytes;
    const Communicator *communicator;
    int rank; /* the owner's, in the communicator */
    int peer; /* a rank of MPI_COMM_WORLD, MPI_ANY_SOURCE or MPI_PROC_NULL */
    int tag;
    gboolean owns_type;
    void *saved; /* see own_messages_save() */

    gboolean is_persistent; /* it is never started itself: */
    Operation *started;     /* this copy is, or NULL while it is inactive */

    gboolean is_probed; /* a send that MPI_Mprobe has set aside for one receive, */
    Operation *probed;  /* which names it here */

    gboolean is_complete;     /* a wait would return at once */
    GList link;               /* in the owner's `active` */
    MPI_Request smpi_request; /* while there is one */
    int wire_tag;             /* see matching.h */
    guint64 last_batch;       /* shows a request that one call is given twice */
    MPI_Status status;
    int message;      /* see recorder.h */
    double posted_at; /* likewise */
    double turn_ends; /* see exchange.h */

    struct Claim *claim;        /* the inspector's */
    gboolean was_seen_complete; /* by MPI_Request_get_status */

    /* See node_messages.h. */
    struct NodeMessage *carried;
    gboolean is_ready;
    double ready_at;
};

static inline gboolean operation_sends(const Operation *operation)
{
    return operation->kind != OPERATION_RECEIVE && operation->kind != OPERATION_LIBRARY;
}

/* A send or a receive that is not started. Returns an MPI error code if an argument is bad. */
int operation_new(SimulatedRank *self, OperationKind kind, Data data, int peer, int tag,
                  const Communicator *communicator, int rank, Operation **operation);

/* Already started, by SMPI. */
Operation *operation_new_library(SimulatedRank *self, MPI_Request smpi_request);

/* With the same arguments, and not started. */
Operation *operation_copy(const Operation *operation);

/* An operation is a GLib reference-counted box. */
void operation_unref(Operation *operation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Operation, operation_unref)

/* Keeps the datatype usable after MPI_Type_free. */
void operation_keep_type(Operation *operation);

/* Between these two, a rank that returns has left the operation behind. */
void operation_activate(Operation *operation);
void operation_deactivate(Operation *operation);

/* Gives the reference to a handle, which operation_close() takes back. */
MPI_Request operation_open(Operation *operation);
void operation_close(MPI_Request *request);

/* NULL unless `request` is an open handle of this rank. */
Operation *operation_of(const SimulatedRank *self, MPI_Request request);

/* Whether `peer` and `tag` are valid for this kind of operation, as an MPI error code. */
int envelope_check(OperationKind kind, int peer, int tag, const Communicator *communicator);

/* Whether all of it is payload that has no memory behind it. */
gboolean data_is_unbacked(const Payload *payload, Data data);
