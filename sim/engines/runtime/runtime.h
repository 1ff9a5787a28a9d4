/* Runs every rank of one case as a coroutine in this process. The runtime checks arguments and
 * matches messages in MPI's order. It has no clock and moves no data: an Observer says when a
 * request completes and what a transfer, a copy or a reduction does.
 *
 * Ranks take turns on one stack, and a suspended rank's part of it is kept elsewhere. An address on
 * a rank's stack is therefore valid only while that rank runs: read a send buffer in `post`, and
 * fill a receive buffer in `retire`. There is one run at a time in a process. */
#pragma once

#include <glib.h>

#include "sim/engines/runtime/datatype.h"

typedef enum { REQUEST_RECEIVE, REQUEST_SEND, REQUEST_SYNCHRONOUS_SEND } RequestKind;

/* One send or receive; MPI_PROC_NULL makes none that an observer sees. A receive lives until it is
 * retired, and a send until both it and its receive are. */
typedef struct CollsimRequest Request;
struct CollsimRequest {
    Request *next;    /* the runtime's */
    Request *partner; /* from the match until the receive is retired; else NULL */
    void *buffer;
    MPI_Datatype type;
    const void *site; /* the return address of the MPI call */
    int count;
    int owner;
    int peer,
        tag; /* `peer` is a rank of the run; a receive's wildcards are replaced at the match */
    guint32 sequence;        /* the runtime's */
    guint16 context;         /* of the communicator; odd within a collective call */
    guint8 kind : 2;         /* a RequestKind */
    guint8 is_blocking : 1;  /* made by a call that returns only when the buffer is free again */
    guint8 is_sendrecv : 1;  /* the send of an MPI_Sendrecv */
    guint8 is_buffered : 1;  /* takes room in the buffer of MPI_Buffer_attach */
    guint8 holds_memory : 1; /* the observer sets it, to be told by `forget` */
    guint8 state;            /* of RequestState */
};

typedef enum {
    REQUEST_LIVE = 1 << 0,
    REQUEST_MATCHED = 1 << 1,
    REQUEST_COMPLETE = 1 << 2,
    REQUEST_AWAITED = 1 << 3, /* its owner is suspended in a wait for it */
    REQUEST_RETIRED = 1 << 4, /* a wait has returned it to its owner, or it was detached */
    REQUEST_WATCHED = 1 << 5, /* its completion is news to its owner */
    REQUEST_SETTLED = 1 << 6, /* cancelled, or retired for the observer but not yet for its owner */
} RequestState;

/* Whether it belongs to a collective that the function called. */
static inline gboolean request_is_internal(const Request *request)
{
    return request->context % 2 == 1;
}

static inline gint64 request_bytes(const Request *request)
{
    return (gint64)request->count * request->type->size;
}

typedef enum {
    RUN_FINISHED, /* every rank returned */
    RUN_DEADLOCK,
    RUN_LEFTOVER, /* see `forbids_leftovers` */
    RUN_BAD_ARGUMENT,
    RUN_TRUNCATION,
    RUN_UNSUPPORTED, /* an MPI call outside the subset */
    RUN_CRASH,       /* a signal or MPI_Abort */
    RUN_STACK_OVERFLOW,
    RUN_ENDLESS,   /* see `max_requests` and `patience` */
    RUN_TOO_LARGE, /* more requests at once than the runtime holds */
    RUN_STOPPED    /* by the observer */
} RunEnd;

/* In a field of a status that MPI gives no meaning. It is no rank, tag, count or error class. */
enum { STATUS_UNSET = -0x5717a705 };

enum { RUN_MAX_FRAMES = 24, RUN_MESSAGE_SIZE = 1024 };

typedef struct {
    RunEnd end;
    int rank;                       /* the one at fault, or -1 */
    char message[RUN_MESSAGE_SIZE]; /* a whole sentence without its full stop; names the rank */
    int signal;                     /* RUN_CRASH: its number, or 0 for MPI_Abort */
    const void *address;            /* RUN_CRASH: the address that SIGSEGV or SIGBUS refused */
    void *frames[RUN_MAX_FRAMES];   /* that rank's backtrace, innermost first */
    int n_frames;
    gboolean made_communicators, called_collectives;
    MPI_Datatype miscounted; /* of a count that was negative, or too large for MPI_Pack_size */
} RunOutcome;

/* All but `advance` and `conclude` are called in the running rank. Those marked optional may be
 * NULL. A message to oneself is posted, matched and retired like any other. */
typedef struct {
    /* At least sizeof(Request). An observer's own fields follow the Request; `post` sets them. */
    size_t request_size;
    /* The run is endless if it posts more than `max_requests`, or if one rank computes for
     * `patience` CPU seconds without posting or waiting. Zero sets no limit. */
    guint64 max_requests;
    int patience;
    /* Ready ranks run in sweeps by rising rank, which walk the memory in order, and not in the
     * order they became ready. */
    gboolean sweeps;
    /* A request that no wait returned, or a message that no one received, fails the run. */
    gboolean forbids_leftovers;
    /* By rank, for MPI_Comm_split_type. NULL: each rank has a node of its own. */
    const int *node_of;
    /* runtime_call_comm() is not MPI_COMM_WORLD. The world then has one more process, which takes
     * no part, and numbers them all backwards. */
    gboolean in_larger_world;

    /* The algorithm. */
    void (*run_rank)(int rank);
    /* A request has valid arguments and is about to be matched or queued. */
    void (*post)(Request *request);
    /* The message fits. The running rank owns the later of the two. */
    void (*match)(Request *send, Request *receive);
    /* A wait or a blocking call is about to return these completed requests to their owner. The
     * array may be reordered. */
    void (*retire)(Request **requests, int count);
    /* For a request that `holds_memory`: it is about to be reused, or the run is over. */
    void (*forget)(Request *request);
    /* Optional. The outcome of the coming call depends on which message is first: a receive from
     * MPI_ANY_SOURCE, a wait for any, a test or a probe. Also called after a wait that retires no
     * request. */
    void (*before_choice)(void);
    /* Optional. A poll was in vain. TRUE keeps the rank from being suspended for it. */
    gboolean (*prolongs_polling)(void);
    /* Optional. The call at `site` is about to read these bytes of arguments, or to store results.
     */
    void (*bookkeep)(const void *address, size_t bytes, gboolean stores, const void *site);
    /* Optional. A call is about to fill in these statuses, and with this hook only as far as MPI
     * demands: MPI_ERROR keeps its value, and all that describes a send is STATUS_UNSET. */
    void (*before_statuses)(MPI_Status *statuses, int count);
    /* Optional. No wait will retire this send or cancelled receive. Its buffer `is_free`
     * unless it was MPI_Request_free that gave it up. */
    void (*detach)(Request *request, gboolean is_free);
    /* Optional. Whether a probe can see this unmatched send yet. If not, runtime_notify() its peer
     * once it can. */
    gboolean (*has_announced)(Request *send);
    /* Optional. These ranks, or all if NULL, have met to make communicators, and now go on. */
    void (*meet)(const int *ranks, int count);
    /* Optional. The call at `site` has made `what`, which must be freed; or has freed it, if NULL.
     */
    void (*account)(const void *handle, const char *what, const void *site);
    /* Optional. Lets `seconds` pass for the running rank, and returns its time. */
    double (*pass_time)(double seconds);

    void (*reduce)(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op);
    void *(*allocate_payload)(size_t bytes); /* MPI_Alloc_mem; NULL gives MPI_ERR_NO_MEM */
    void (*free_payload)(void *block);

    /* Optional, all or none: the C library as sim/engines/common/hooks.h redirects it. */
    void *(*allocate)(size_t bytes, gboolean zeroed);
    void *(*reallocate)(void *block, size_t bytes);
    void (*deallocate)(void *block);
    void (*copy)(void *to, const void *from, size_t bytes, gboolean may_overlap);

    /* Optional. No rank can run: let time pass until one can. FALSE if nothing more will happen. */
    gboolean (*advance)(void);
    /* Optional. The run is over, however it ended; its requests and backtraces are still there. */
    void (*conclude)(const RunOutcome *outcome);
} Observer;

/* Starts the ranks in rising order. */
void runtime_run(const Observer *observer, int ranks, RunOutcome *outcome);

/* The running rank, or -1. */
int runtime_rank(void);

/* The communicator of all ranks of the run, in their order: the one to call an algorithm on. */
MPI_Comm runtime_call_comm(void);

/* In a hook for a reduction, an allocation or a copy: the return address of the call. */
const void *runtime_call_site(void);

/* Lets a wait for `request` return. Call it once for each, from any hook. */
void runtime_complete(Request *request);

/* Suspends the running rank until runtime_resume() names it. */
void runtime_suspend(void);
void runtime_resume(int rank);

/* Something has happened that `rank` may be waiting or polling for. */
void runtime_notify(int rank);

/* Ends the run at once. In a rank, the message gets "rank N " in front. */
G_NORETURN void runtime_stop(RunEnd end, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What an abort() means until the next call, as when a library gives up. NULL blames the rank. */
void runtime_explain_abort(const char *what);

/* Whether `address` is on the stack that the ranks share. */
gboolean runtime_on_stack(const void *address);

/* For `conclude`. */
void runtime_foreach_request(void (*visit)(Request *request, void *data), void *data);
gboolean runtime_rank_returned(int rank);
/* Visits the values of its attributes that no delete function has had. */
void runtime_foreach_attribute(int rank, void (*visit)(const void *value, void *data), void *data);

/* The backtrace of the running rank or, in `conclude`, of a suspended one. Returns its length. */
int runtime_backtrace(int rank, void *frames[RUN_MAX_FRAMES]);
