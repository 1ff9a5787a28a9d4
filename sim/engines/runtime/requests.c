#include "sim/engines/runtime/requests.h"

enum { CACHE_LINE = 64 };

Request request_to_nobody;

void requests_begin(int ranks)
{
    size_t bytes = runtime.observer.request_size * HOME_REQUESTS * ranks;
    runtime.home_requests = memset(arena_take(&runtime.request_arena, bytes), 0, bytes);
    runtime.home_bytes = bytes;
}

void requests_prefetch(int rank)
{
    for (const char *line = request_home(rank); line < request_home(rank + 1); line += CACHE_LINE)
        __builtin_prefetch(line);
}

void require_pending(const char *call, const Request *request)
{
    if (!arena_holds(&runtime.request_arena, request) ||
        (request->state & (REQUEST_LIVE | REQUEST_RETIRED)) != REQUEST_LIVE ||
        request->owner != runtime.running)
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called %s on a request that it never started or has already completed", call);
}

void requests_match(Request *send, Request *receive)
{
    if (request_bytes(send) > request_bytes(receive))
        runtime_stop(RUN_TRUNCATION,
                     "met a message that does not fit: rank %d sends %" G_GINT64_FORMAT
                     " bytes with tag %d, and rank %d receives at most %" G_GINT64_FORMAT,
                     send->owner, request_bytes(send), send->tag, receive->owner,
                     request_bytes(receive));
    send->partner = receive;
    send->state |= REQUEST_MATCHED;
    receive->partner = send;
    receive->state |= REQUEST_MATCHED;
    receive->peer = send->owner;
    receive->tag = send->tag;
    runtime.observer.match(send, receive);
}

MPI_Status request_status(const Request *request)
{
    if (request == &request_to_nobody)
        return (MPI_Status){MPI_PROC_NULL, MPI_ANY_TAG, MPI_SUCCESS, 0};
    if (request == MPI_REQUEST_NULL || request->kind != REQUEST_RECEIVE)
        return (MPI_Status){MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_SUCCESS, 0};
    return (MPI_Status){request->peer, request->tag, MPI_SUCCESS, request_bytes(request->partner)};
}

void runtime_foreach_request(void (*visit)(Request *request, void *data), void *data)
{
    const Arena *arena = &runtime.request_arena;
    for (int i = 0; i <= arena->current; i++) {
        const ArenaChunk *chunk = &arena->chunks[i];
        for (char *at = chunk->start; at != chunk->end; at += runtime.observer.request_size) {
            if (((Request *)at)->state & REQUEST_LIVE)
                visit((Request *)at, data);
        }
    }
}
