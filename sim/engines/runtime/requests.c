#include "sim/engines/runtime/requests.h"

#include "sim/engines/runtime/communicator.h"
#include "sim/engines/runtime/progress.h"
#include "sim/engines/runtime/type_builder.h"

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
    const char *end = request_home(rank + 1);
    for (const char *line = request_home(rank); line < end; line += CACHE_LINE)
        __builtin_prefetch(line);
}

Envelope envelope_resolve(MpiCall call, RequestKind kind, int peer, int tag, MPI_Comm comm)
{
    const Communicator *resolved = communicator_of(call.name, comm);
    require_envelope(call.name, kind, peer, tag, resolved->group->size);
    Envelope envelope = {peer < 0 ? peer : group_at(resolved->group, peer), tag, resolved->context,
                         call.site};
    if (resolved->collective_site) {
        envelope.tag = resolved->collective_tag;
        envelope.site = resolved->collective_site;
    }
    if (envelope.peer == runtime.n_ranks)
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called %s with rank %d of MPI_COMM_WORLD, a process that is not in the "
                     "communicator of the call",
                     call.name, peer);
    return envelope;
}

Request *request_start_large(RequestKind kind, Blocking blocking, const void *buffer, gint64 count,
                             MPI_Datatype type, Envelope envelope)
{
    if (count > G_MAXINT)
        return request_start(kind, blocking, buffer, 1,
                             datatype_repeated(type, 0, count, type->extent), envelope);
    return request_start(kind, blocking, buffer, (int)count, type, envelope);
}

Request *request_offer(RequestKind kind, Blocking blocking, const void *buffer, gint64 count,
                       MPI_Datatype type, Envelope envelope)
{
    if (envelope.peer == MPI_PROC_NULL)
        return &request_to_nobody;
    Request *request = request_start_large(kind, blocking, buffer, count, type, envelope);
    if (kind == REQUEST_RECEIVE)
        offer_receive(request);
    else
        offer_send(request);
    return request;
}

Request *request_post_anywhere(MpiCall call, RequestKind kind, Blocking blocking,
                               const void *buffer, gint64 count, MPI_Datatype type, int peer,
                               int tag, MPI_Comm comm)
{
    require_buffer(call.name, peer == MPI_PROC_NULL ? &request_to_nobody : buffer, count, type);
    return request_offer(kind, blocking, buffer, count, type,
                         envelope_resolve(call, kind, peer, tag, comm));
}

void request_detach(Request *send, gboolean frees_buffer)
{
    if (runtime.observer.detach)
        runtime.observer.detach(send, frees_buffer);
    if (send->state & REQUEST_COMPLETE)
        request_release(send);
    else
        send->state |= REQUEST_RETIRED;
}

void requests_copy(MpiCall call, void *to, gint64 to_count, MPI_Datatype to_type, const void *from,
                   gint64 from_count, MPI_Datatype from_type)
{
    Envelope own = {runtime.running, .site = call.site};
    Request *pair[2];
    pair[0] = request_start_large(REQUEST_RECEIVE, FALSE, to, to_count, to_type, own);
    pair[1] = request_start_large(REQUEST_SEND, FALSE, from, from_count, from_type, own);
    requests_match(pair[1], pair[0]);
    requests_await(call.name, pair, 2);
    requests_retire(pair, 2, NULL);
}

void requests_await_with_tasks(const char *call, Request *const *requests, int count)
{
    for (int i = 0; i < count; i++) {
        while (request_is_real(requests[i]) && !request_watch(requests[i]))
            progress_wait(call);
    }
    tasks_advance();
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

MPI_Status message_status(const Request *send)
{
    /* Only the catalogue sees the messages within a collective, and it asks for no status. */
    int source = send->context == 0 || request_is_internal(send)
                     ? send->owner
                     : group_rank_of(communicator_by_context(send->context)->group, send->owner);
    return (MPI_Status){source, send->tag,
                        runtime.observer.before_statuses ? STATUS_UNSET : MPI_SUCCESS,
                        .collsim_bytes = request_bytes(send)};
}

MPI_Status request_status(const Request *request)
{
    if (request == &request_to_nobody)
        return (MPI_Status){MPI_PROC_NULL, .MPI_TAG = MPI_ANY_TAG};
    if (request && request->kind != REQUEST_RECEIVE && runtime.observer.before_statuses)
        return (MPI_Status){STATUS_UNSET, STATUS_UNSET, STATUS_UNSET,
                            .collsim_bytes = STATUS_UNSET};
    if (request == MPI_REQUEST_NULL || request->kind != REQUEST_RECEIVE)
        return (MPI_Status){MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
    if (!(request->state & REQUEST_MATCHED))
        return (MPI_Status){MPI_ANY_SOURCE, MPI_ANY_TAG, .collsim_cancelled = TRUE};
    return message_status(request->partner);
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
