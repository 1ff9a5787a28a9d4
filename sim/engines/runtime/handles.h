/* What an MPI_Request can stand for besides one send or receive, and the ways to start those. */
#pragma once

#include "sim/engines/runtime/progress.h"
#include "sim/engines/runtime/requests.h"

typedef enum {
    MODE_RECEIVE,
    MODE_STANDARD,
    MODE_SYNCHRONOUS,
    MODE_READY,
    MODE_BUFFERED
} MessageMode;

/* The checked arguments of a send or a receive. */
typedef struct {
    MessageMode mode;
    const void *buffer;
    gint64 count;
    MPI_Datatype type;
    Envelope envelope;
} MessageOrder;

/* A persistent request or a nonblocking collective. */
typedef struct Proxy {
    const struct Proxy *self; /* tells it from other memory; NULL once it is freed */
    int owner;
    Task *task;         /* of a collective */
    MessageOrder order; /* of a persistent request */
    Request *started;   /* likewise; NULL while it is inactive */
} Proxy;

MPI_Request proxy_new(Proxy proxy);

/* NULL if `handle` is a send, a receive or null. Ends the run if the rank may not use it. */
Proxy *proxy_of(const char *call, MPI_Request handle);

/* Waits for any kind of request. */
int handles_wait_all(MpiCall call, int count, MPI_Request *handles, MPI_Status *statuses);

ALWAYS_INLINE void require_statuses(MpiCall call, MPI_Status *statuses, int count)
{
    if (!statuses || count <= 0)
        return;
    if (runtime.observer.before_statuses)
        runtime.observer.before_statuses(statuses, count);
    require_result(call, statuses, count * sizeof *statuses);
}

static inline void give_status(MpiCall call, MPI_Status *to, MPI_Status status)
{
    require_statuses(call, to, 1);
    status_store(to, status);
}

ALWAYS_INLINE int request_finish(MpiCall call, Request *request, MPI_Status *status)
{
    require_statuses(call, status, 1);
    requests_await(call.name, &request, 1);
    requests_retire(&request, 1, status);
    return MPI_SUCCESS;
}
