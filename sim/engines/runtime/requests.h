/* The life of a request: checked, posted, matched, awaited, retired and reused. Most of it is
 * inlined into each MPI call, where the kind and the number of requests are constants. */
#pragma once

#include "sim/engines/runtime/state.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    const char *name;
    const void *site;
} MpiCall;

#define THIS_MPI_CALL ((MpiCall){__func__, __builtin_return_address(0)})

/* Ends the run unless the running rank may wait for `request`. */
void require_pending(const char *call, const Request *request);

void requests_begin(int ranks);
void requests_prefetch(int rank);

/* What a send to or a receive from MPI_PROC_NULL gives. */
extern Request request_to_nobody;

static inline gboolean request_is_real(const Request *request)
{
    return request != MPI_REQUEST_NULL && request != &request_to_nobody;
}

MPI_Status request_status(const Request *request);
void requests_match(Request *send, Request *receive);

/* Each rank has a few requests of its own, laid out by rank. Ranks mostly run in that order and
 * talk to peers at one distance, so the processor can fetch ahead; a free list would scatter them.
 */
enum { HOME_REQUESTS = 3 };

ALWAYS_INLINE char *request_home(int rank)
{
    return runtime.home_requests + runtime.observer.request_size * HOME_REQUESTS * rank;
}

ALWAYS_INLINE void require_envelope(const char *call, RequestKind kind, int peer, int tag)
{
    gboolean receives = kind == REQUEST_RECEIVE;
    if (G_UNLIKELY((guint)peer >= (guint)runtime.n_ranks) && peer != MPI_PROC_NULL &&
        !(receives && peer == MPI_ANY_SOURCE))
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the %s %d, but the ranks are 0 to %d", call,
                     receives ? "source" : "destination", peer, runtime.n_ranks - 1);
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
    if (runtime.observer.forget)
        runtime.observer.forget(request);
    request->state = 0;
    if ((guintptr)request - (guintptr)runtime.home_requests < runtime.home_bytes)
        return;
    request->next = runtime.free_requests;
    runtime.free_requests = request;
}

ALWAYS_INLINE void offer_send(Request *send)
{
    Rank *destination = &runtime.ranks[send->peer];
    Request *receive = queue_take(&destination->posted, send->owner, send->tag);
    if (receive)
        requests_match(send, receive);
    else
        queue_append(&destination->unexpected, send, &runtime.arena);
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
    Request *send = queue_take(&rank->unexpected, receive->peer, receive->tag);
    if (send)
        requests_match(send, receive);
    else
        queue_append(&rank->posted, receive, &runtime.arena);
}

/* The observer sees it, but it is in no queue yet. */
ALWAYS_INLINE Request *request_start(MpiCall call, RequestKind kind, gboolean is_blocking,
                                     const void *buffer, int count, MPI_Datatype type, int peer,
                                     int tag)
{
    Request *request = request_new();
    *request = (Request){.buffer = (void *)buffer,
                         .type = type,
                         .site = call.site,
                         .count = count,
                         .owner = runtime.running,
                         .peer = peer,
                         .tag = tag,
                         .kind = kind,
                         .is_blocking = is_blocking,
                         .state = REQUEST_LIVE};
    runtime.observer.post(request);
    request->sequence = runtime.offers++;
    return request;
}

ALWAYS_INLINE Request *request_post(MpiCall call, RequestKind kind, gboolean is_blocking,
                                    const void *buffer, int count, MPI_Datatype type, int peer,
                                    int tag)
{
    require_buffer(call.name, peer == MPI_PROC_NULL ? &request_to_nobody : buffer, count, type);
    require_envelope(call.name, kind, peer, tag);
    if (peer == MPI_PROC_NULL)
        return &request_to_nobody;

    Request *request = request_start(call, kind, is_blocking, buffer, count, type, peer, tag);
    if (kind == REQUEST_RECEIVE)
        offer_receive(request);
    else
        offer_send(request);
    return request;
}

/* Blocks until all of `requests` are complete, or one of them. */
ALWAYS_INLINE void requests_await(const char *call, Request *const *requests, int count,
                                  gboolean all)
{
    int awaited = 0, incomplete = 0;
    for (int i = 0; i < count; i++) {
        Request *request = requests[i];
        if (!request_is_real(request))
            continue;
        if (request->state & REQUEST_AWAITED)
            runtime_stop(RUN_BAD_ARGUMENT, "called %s with the same request twice", call);
        request->state |= REQUEST_AWAITED;
        awaited++;
        incomplete += !(request->state & REQUEST_COMPLETE);
    }
    if (incomplete > 0 && (all || incomplete == awaited)) {
        runtime.ranks[runtime.running].pending = all ? incomplete : 1;
        runtime_suspend();
    }
    for (int i = 0; i < count && !all; i++) {
        if (request_is_real(requests[i]))
            requests[i]->state &= ~REQUEST_AWAITED;
    }
}

ALWAYS_INLINE void request_release(Request *request)
{
    if (request->kind == REQUEST_RECEIVE) {
        Request *send = request->partner;
        send->partner = NULL;
        if (send->state & REQUEST_RETIRED)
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
        statuses[i] = request_status(requests[i]);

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
