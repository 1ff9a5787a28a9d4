/* MPI's standard and synchronous sends, its receives, and the waits that most algorithms use. */
#include "sim/engines/runtime/handles.h"
#include "sim/engines/runtime/type_builder.h"

ALWAYS_INLINE int block(MpiCall call, RequestKind kind, const void *buffer, gint64 count,
                        MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Status *status)
{
    return request_finish(
        call, request_post(call, kind, TRUE, buffer, count, type, peer, tag, comm), status);
}

ALWAYS_INLINE int start(MpiCall call, RequestKind kind, const void *buffer, gint64 count,
                        MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request *request)
{
    require_pointer(call.name, request, "request");
    require_result(call, request, sizeof(MPI_Request));
    *request = request_post(call, kind, FALSE, buffer, count, type, peer, tag, comm);
    return MPI_SUCCESS;
}

ALWAYS_INLINE int exchange(MpiCall call, const void *send_buffer, gint64 send_count,
                           MPI_Datatype send_type, int destination, int send_tag,
                           void *receive_buffer, gint64 receive_count, MPI_Datatype receive_type,
                           int source, int receive_tag, MPI_Comm comm, MPI_Status *status)
{
    require_statuses(call, status, 1);
    Request *pair[2];
    pair[0] = request_post(call, REQUEST_RECEIVE, FALSE, receive_buffer, receive_count,
                           receive_type, source, receive_tag, comm);
    pair[1] = request_post(call, REQUEST_SEND, CALL_SENDRECV, send_buffer, send_count, send_type,
                           destination, send_tag, comm);
    requests_await(call.name, pair, 2);
    if (status)
        status_store(status, request_status(pair[0]));
    requests_retire(pair, 2, NULL);
    return MPI_SUCCESS;
}

/* As in real libraries, what is to be sent is first copied aside. */
static int replace(MpiCall call, void *buffer, gint64 count, MPI_Datatype type, int destination,
                   int send_tag, int source, int receive_tag, MPI_Comm comm, MPI_Status *status)
{
    require_buffer(call.name, buffer, count, type);
    gint64 bytes = datatype_product(count, type->size);
    /* In the buffer's own layout where that is compact, which keeps the signature. */
    gboolean packs = !type->map->is_solid || bytes == 0;
    ByteSpan span = packs ? (ByteSpan){0, bytes} : datatype_span(type, 0, bytes);
    void *block = NULL;
    int code = MPI_Alloc_mem(span.high - span.low, MPI_INFO_NULL, &block);
    if (code != MPI_SUCCESS)
        return code;
    char *aside = buffer_at(block, -span.low);
    gint64 aside_count = packs ? bytes : count;
    MPI_Datatype aside_type = packs ? MPI_PACKED : type;
    requests_copy(call, aside, aside_count, aside_type, buffer, count, type);
    exchange(call, aside, aside_count, aside_type, destination, send_tag, buffer, count, type,
             source, receive_tag, comm, status);
    return MPI_Free_mem(block);
}

#define MESSAGE(peer) buffer, count, type, peer, tag, comm
#define SENDS(blocking, immediate, kind, Count)                                                    \
    int blocking(const void *buffer, Count count, MPI_Datatype type, int destination, int tag,     \
                 MPI_Comm comm)                                                                    \
    {                                                                                              \
        return block(THIS_MPI_CALL, kind, MESSAGE(destination), NULL);                             \
    }                                                                                              \
    int immediate(const void *buffer, Count count, MPI_Datatype type, int destination, int tag,    \
                  MPI_Comm comm, MPI_Request *request)                                             \
    {                                                                                              \
        return start(THIS_MPI_CALL, kind, MESSAGE(destination), request);                          \
    }

#define MESSAGE_CALLS(form, Count)                                                                 \
    SENDS(MPI_Send##form, MPI_Isend##form, REQUEST_SEND, Count)                                    \
    SENDS(MPI_Ssend##form, MPI_Issend##form, REQUEST_SYNCHRONOUS_SEND, Count)                      \
    int MPI_Recv##form(void *buffer, Count count, MPI_Datatype type, int source, int tag,          \
                       MPI_Comm comm, MPI_Status *status)                                          \
    {                                                                                              \
        return block(THIS_MPI_CALL, REQUEST_RECEIVE, MESSAGE(source), status);                     \
    }                                                                                              \
    int MPI_Irecv##form(void *buffer, Count count, MPI_Datatype type, int source, int tag,         \
                        MPI_Comm comm, MPI_Request *request)                                       \
    {                                                                                              \
        return start(THIS_MPI_CALL, REQUEST_RECEIVE, MESSAGE(source), request);                    \
    }                                                                                              \
    int MPI_Sendrecv##form(const void *send_buffer, Count send_count, MPI_Datatype send_type,      \
                           int destination, int send_tag, void *receive_buffer,                    \
                           Count receive_count, MPI_Datatype receive_type, int source,             \
                           int receive_tag, MPI_Comm comm, MPI_Status *status)                     \
    {                                                                                              \
        return exchange(THIS_MPI_CALL, send_buffer, send_count, send_type, destination, send_tag,  \
                        receive_buffer, receive_count, receive_type, source, receive_tag, comm,    \
                        status);                                                                   \
    }                                                                                              \
    int MPI_Sendrecv_replace##form(void *buffer, Count count, MPI_Datatype type, int destination,  \
                                   int send_tag, int source, int receive_tag, MPI_Comm comm,       \
                                   MPI_Status *status)                                             \
    {                                                                                              \
        return replace(THIS_MPI_CALL, buffer, count, type, destination, send_tag, source,          \
                       receive_tag, comm, status);                                                 \
    }

MESSAGE_CALLS(, int)
MESSAGE_CALLS(_c, MPI_Count)

ALWAYS_INLINE int wait_all(MpiCall call, int count, MPI_Request *requests, MPI_Status *statuses)
{
    require_count(call.name, count);
    if (count > 0)
        require_pointer(call.name, requests, "request");
    require_array(call, requests, count, sizeof(MPI_Request));
    for (int i = 0; i < count; i++) {
        if (request_is_real(requests[i]) &&
            G_UNLIKELY(!request_is_pending(requests[i]) || requests[i]->state & REQUEST_SETTLED))
            return handles_wait_all(call, count, requests, statuses);
    }
    require_statuses(call, statuses, count);
    requests_await(call.name, requests, count);
    requests_retire(requests, count, statuses);
    return MPI_SUCCESS;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    return wait_all(THIS_MPI_CALL, 1, request, status);
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses)
{
    return wait_all(THIS_MPI_CALL, count, requests, statuses);
}
