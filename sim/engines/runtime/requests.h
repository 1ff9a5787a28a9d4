/* The life of a request: checked, posted, matched, awaited, retired and reused. Most of it is
 * inlined into each MPI call, where the kind and the number of requests are constants. */
#pragma once

#include "sim/engines/runtime/require.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The first two are FALSE and TRUE. */
typedef enum { CALL_IMMEDIATE, CALL_BLOCKING, CALL_SENDRECV } Blocking;

/* A message's arguments in the terms of the run. */
typedef struct {
    int peer, tag, context;
    const void *site;
} Envelope;

/* Checks and translates them. */
Envelope envelope_resolve(MpiCall call, RequestKind kind, int peer, int tag, MPI_Comm comm);

static inline gboolean request_is_at_home(const Request *request)
{
    return (guintptr)request - (guintptr)runtime.home_requests < runtime.home_bytes;
}

/* Whether it is a send or a receive that the running rank has started and may wait for. */
static inline gboolean request_is_pending(const Request *request)
{
    return (request_is_at_home(request) || arena_holds(&runtime.request_arena, request)) &&
           (request->state & (REQUEST_LIVE | REQUEST_RETIRED)) == REQUEST_LIVE &&
           request->owner == runtime.running;
}

void requests_begin(int ranks);
void requests_prefetch(int rank);

/* What a send to or a receive from MPI_PROC_NULL gives. */
extern Request request_to_nobody;

static inline gboolean request_is_real(const Request *request)
{
    return request != MPI_REQUEST_NULL && request != &request_to_nobody;
}

MPI_Status request_status(const Request *request);

/* What its receiver learns of a message. */
MPI_Status message_status(const Request *send);

static inline void status_store(MPI_Status *to, MPI_Status status)
{
    if (status.MPI_ERROR == STATUS_UNSET)
        status.MPI_ERROR = to->MPI_ERROR;
    *to = status;
}

void requests_match(Request *send, Request *receive);

/* Each rank has a few requests of its own, laid out by rank. Ranks mostly run in that order and
 * talk to peers at one distance, so the processor can fetch ahead; a free list would scatter them.
 */
enum { HOME_REQUESTS = 3 };

ALWAYS_INLINE char *request_home(int rank)
{
    return runtime.home_requests + runtime.observer.request_size * HOME_REQUESTS * rank;
}

ALWAYS_INLINE void require_envelope(const char *call, RequestKind kind, int peer, int tag,
                                    int ranks)
{
    gboolean receives = kind == REQUEST_RECEIVE;
    if (G_UNLIKELY((guint)peer >= (guint)ranks) && peer != MPI_PROC_NULL &&
        !(receives && peer == MPI_ANY_SOURCE))
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the %s %d, but the ranks are 0 to %d", call,
                     receives ? "source" : "destination", peer, ranks - 1);
    if (G_UNLIKELY(tag < 0) && !(receives && tag == MPI_ANY_TAG))
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the negative tag %d", call, tag);
}

ALWAYS_INLINE Request *request_new(void)
{
    if (++runtime.posts == runtime.observer.max_requests + 1 && runtime.observer.max_requests > 0)
        runtime_stop(RUN_ENDLESS,
                     "seems to loop forever: the ranks have started %" G_GUINT64_FORMAT
                     " sends and receives",
                     runtime.observer.max_requests);
    char *home = request_home(runtime.running);
    for (int i = 0; i < HOME_REQUESTS; i++, home += runtime.observer.request_size) {
        if (((Request *)home)->state == 0)
            return (Request *)home;
    }
    Request *request = runtime.free_requests;
    if (!request)
        return arena_take(&runtime.request_arena, runtime.observer.request_size);
    runtime.free_requests = request->next;
    return request;
}

ALWAYS_INLINE void request_free(Request *request)
{
    if (G_UNLIKELY(request->holds_memory))
        runtime.observer.forget(request);
    request->state = 0;
    if (request_is_at_home(request))
        return;
    request->next = runtime.free_requests;
    runtime.free_requests = request;
}

ALWAYS_INLINE void offer_send(Request *send)
{
    Rank *destination = &runtime.ranks[send->peer];
    Request *receive = queue_take(&destination->posted, send->owner, send->tag, send->context);
    if (receive) {
        requests_match(send, receive);
        return;
    }
    queue_append(&destination->unexpected, send, &runtime.arena);
    if (G_UNLIKELY(destination->probes))
        runtime_notify(send->peer);
}

ALWAYS_INLINE void offer_receive(Request *receive)
{
    Rank *rank = &runtime.ranks[receive->owner];
    if (G_UNLIKELY(receive->peer == MPI_ANY_SOURCE)) {
        if (runtime.observer.before_choice)
            runtime.observer.before_choice();
        queue_make_whole(&rank->posted);
        queue_make_whole(&rank->unexpected);
    }
    Request *send = queue_take(&rank->unexpected, receive->peer, receive->tag, receive->context);
    if (send)
        requests_match(send, receive);
    else
        queue_append(&rank->posted, receive, &runtime.arena);
}

/* The observer sees it, but it is in no queue yet. */
ALWAYS_INLINE Request *request_start(RequestKind kind, Blocking blocking, const void *buffer,
                                     int count, MPI_Datatype type, Envelope envelope)
{
    Request *request = request_new();
    *request = (Request){.buffer = (void *)buffer,
                         .type = type,
                         .site = envelope.site,
                         .count = count,
                         .owner = runtime.running,
                         .peer = envelope.peer,
                         .tag = envelope.tag,
                         .context = envelope.context,
                         .kind = kind,
                         .is_blocking = blocking == CALL_BLOCKING,
                         .is_sendrecv = blocking == CALL_SENDRECV,
                         .state = REQUEST_LIVE};
    runtime.observer.post(request);
    request->sequence = runtime.offers++;
    return request;
}

/* The same for any count. */
Request *request_start_large(RequestKind kind, Blocking blocking, const void *buffer, gint64 count,
                             MPI_Datatype type, Envelope envelope);

/* Starts a request whose arguments are checked, and matches or queues it. */
Request *request_offer(RequestKind kind, Blocking blocking, const void *buffer, gint64 count,
                       MPI_Datatype type, Envelope envelope);

Request *request_post_anywhere(MpiCall call, RequestKind kind, Blocking blocking,
                               const void *buffer, gint64 count, MPI_Datatype type, int peer,
                               int tag, MPI_Comm comm);

ALWAYS_INLINE Request *request_post(MpiCall call, RequestKind kind, Blocking blocking,
                                    const void *buffer, gint64 count, MPI_Datatype type, int peer,
                                    int tag, MPI_Comm comm)
{
    if (G_UNLIKELY(comm != runtime.call_comm || count > G_MAXINT))
        return request_post_anywhere(call, kind, blocking, buffer, count, type, peer, tag, comm);
    require_buffer(call.name, peer == MPI_PROC_NULL ? &request_to_nobody : buffer, count, type);
    require_envelope(call.name, kind, peer, tag, runtime.n_ranks);
    if (peer == MPI_PROC_NULL)
        return &request_to_nobody;

    Request *request = request_start(kind, blocking, buffer, (int)count, type,
                                     (Envelope){peer, tag, 0, call.site});
    if (kind == REQUEST_RECEIVE)
        offer_receive(request);
    else
        offer_send(request);
    return request;
}

/* Gives up a send, which goes on without its owner. */
void request_detach(Request *send, gboolean frees_buffer);

/* Copies between two layouts, by a message to the rank itself that enters no queue. */
void requests_copy(MpiCall call, void *to, gint64 to_count, MPI_Datatype to_type, const void *from,
                   gint64 from_count, MPI_Datatype from_type);

/* requests_await() for a rank that has tasks. */
void requests_await_with_tasks(const char *call, Request *const *requests, int count);

ALWAYS_INLINE void request_mark_awaited(const char *call, Request *request)
{
    if (request->state & REQUEST_AWAITED)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the same request twice", call);
    request->state |= REQUEST_AWAITED;
}

/* Blocks until all of `requests` are complete. */
ALWAYS_INLINE void requests_await(const char *call, Request *const *requests, int count)
{
    int incomplete = 0;
    for (int i = 0; i < count; i++) {
        if (!request_is_real(requests[i]))
            continue;
        request_mark_awaited(call, requests[i]);
        incomplete += !(requests[i]->state & REQUEST_COMPLETE);
    }
    Rank *rank = &runtime.ranks[runtime.running];
    if (G_UNLIKELY(rank->has_tasks)) {
        requests_await_with_tasks(call, requests, count);
    } else if (incomplete > 0) {
        rank->pending = incomplete;
        runtime_suspend();
    }
}

ALWAYS_INLINE void request_release(Request *request)
{
    if (request->kind == REQUEST_RECEIVE) {
        Request *send = request->partner;
        send->partner = NULL;
        /* A detached send may have its completion still to come. */
        if (!(~send->state & (REQUEST_RETIRED | REQUEST_COMPLETE)))
            request_free(send);
        request_free(request);
    } else if (request->state & REQUEST_MATCHED && !request->partner) {
        request_free(request);
    } else {
        request->state = (request->state & ~REQUEST_AWAITED) | REQUEST_RETIRED;
    }
}

/* Hands completed requests back and sets them to MPI_REQUEST_NULL. `statuses` may be NULL. */
ALWAYS_INLINE void requests_retire(Request **requests, int count, MPI_Status *statuses)
{
    for (int i = 0; i < count && statuses; i++)
        status_store(&statuses[i], request_status(requests[i]));

    int real = 0;
    for (int i = 0; i < count; i++) {
        Request *request = requests[i];
        requests[i] = MPI_REQUEST_NULL;
        if (request_is_real(request))
            requests[real++] = request;
    }
    if (real > 0)
        runtime.observer.retire(requests, real);
    for (int i = 0; i < real; i++) {
        request_release(requests[i]);
        requests[i] = MPI_REQUEST_NULL;
    }
}
