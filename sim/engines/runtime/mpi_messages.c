/* MPI's point-to-point calls. */
#include "sim/engines/runtime/requests.h"

ALWAYS_INLINE void bookkeep(MpiCall call, const char *verb, const void *address, size_t bytes)
{
    if (runtime.observer.bookkeep && address && bytes > 0)
        runtime.observer.bookkeep(address, bytes, verb, call.site);
}

ALWAYS_INLINE void require_statuses(MpiCall call, const MPI_Status *statuses, int count)
{
    bookkeep(call, "has MPI store a status in", statuses, count * sizeof *statuses);
}

ALWAYS_INLINE int finish(MpiCall call, Request *request, MPI_Status *status)
{
    require_statuses(call, status, 1);
    requests_await(call.name, &request, 1, TRUE);
    requests_retire(&request, 1, status);
    return MPI_SUCCESS;
}

ALWAYS_INLINE int block(MpiCall call, RequestKind kind, const void *buffer, int count,
                        MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Status *status)
{
    require_world(call.name, comm);
    return finish(call, request_post(call, kind, TRUE, buffer, count, type, peer, tag), status);
}

ALWAYS_INLINE int start(MpiCall call, RequestKind kind, const void *buffer, int count,
                        MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request *request)
{
    require_world(call.name, comm);
    require_pointer(call.name, request, "request");
    bookkeep(call, "has MPI store a request in", request, sizeof(MPI_Request));
    *request = request_post(call, kind, FALSE, buffer, count, type, peer, tag);
    return MPI_SUCCESS;
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
             MPI_Comm comm)
{
    return block(THIS_MPI_CALL, REQUEST_SEND, buffer, count, type, destination, tag, comm, NULL);
}

int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm)
{
    return block(THIS_MPI_CALL, REQUEST_SYNCHRONOUS_SEND, buffer, count, type, destination, tag,
                 comm, NULL);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    return block(THIS_MPI_CALL, REQUEST_RECEIVE, buffer, count, type, source, tag, comm, status);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm, MPI_Request *request)
{
    return start(THIS_MPI_CALL, REQUEST_SEND, buffer, count, type, destination, tag, comm, request);
}

int MPI_Issend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
               MPI_Comm comm, MPI_Request *request)
{
    return start(THIS_MPI_CALL, REQUEST_SYNCHRONOUS_SEND, buffer, count, type, destination, tag,
                 comm, request);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return start(THIS_MPI_CALL, REQUEST_RECEIVE, buffer, count, type, source, tag, comm, request);
}

int MPI_Sendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                 int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                 int source, int receive_tag, MPI_Comm comm, MPI_Status *status)
{
    MpiCall call = THIS_MPI_CALL;
    require_world(call.name, comm);
    require_statuses(call, status, 1);
    Request *pair[2];
    pair[0] = request_post(call, REQUEST_RECEIVE, FALSE, receive_buffer, receive_count,
                           receive_type, source, receive_tag);
    pair[1] = request_post(call, REQUEST_SEND, FALSE, send_buffer, send_count, send_type,
                           destination, send_tag);
    requests_await(call.name, pair, 2, TRUE);
    if (status)
        *status = request_status(pair[0]);
    requests_retire(pair, 2, NULL);
    return MPI_SUCCESS;
}

/* By a message to the rank itself that enters no queue, so that no wildcard can take it. */
static void copy_aside(MpiCall call, void *to, const void *from, int count, MPI_Datatype type)
{
    Request *pair[2];
    pair[0] = request_start(call, REQUEST_RECEIVE, FALSE, to, count, type, runtime.running, 0);
    pair[1] = request_start(call, REQUEST_SEND, FALSE, from, count, type, runtime.running, 0);
    requests_match(pair[1], pair[0]);
    requests_await(call.name, pair, 2, TRUE);
    requests_retire(pair, 2, NULL);
}

/* As in real libraries, what is to be sent is first copied aside. */
int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int send_tag,
                         int source, int receive_tag, MPI_Comm comm, MPI_Status *status)
{
    require_buffer(__func__, buffer, count, type);
    void *aside = NULL;
    int code = MPI_Alloc_mem((MPI_Aint)count * type->extent, MPI_INFO_NULL, &aside);
    if (code != MPI_SUCCESS)
        return code;
    copy_aside(THIS_MPI_CALL, aside, buffer, count, type);
    MPI_Sendrecv(aside, count, type, destination, send_tag, buffer, count, type, source,
                 receive_tag, comm, status);
    return MPI_Free_mem(aside);
}

static void require_requests(MpiCall call, int count, const MPI_Request *requests)
{
    if (count < 0)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the negative count %d", call.name, count);
    if (count > 0)
        require_pointer(call.name, requests, "request");
    bookkeep(call, "waits for requests in", requests, count * sizeof(MPI_Request));
    for (int i = 0; i < count; i++) {
        if (request_is_real(requests[i]))
            require_pending(call.name, requests[i]);
    }
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    require_requests(THIS_MPI_CALL, 1, request);
    return finish(THIS_MPI_CALL, g_steal_pointer(request), status);
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses)
{
    require_requests(THIS_MPI_CALL, count, requests);
    require_statuses(THIS_MPI_CALL, statuses, count);
    requests_await(__func__, requests, count, TRUE);
    requests_retire(requests, count, statuses);
    return MPI_SUCCESS;
}

static gboolean is_complete(const Request *request)
{
    return request == &request_to_nobody || (request && request->state & REQUEST_COMPLETE);
}

/* The index of the first complete request, after waiting for one; MPI_UNDEFINED if all are null. */
static int await_any(MpiCall call, int count, MPI_Request *requests)
{
    require_requests(call, count, requests);
    if (runtime.observer.before_choice)
        runtime.observer.before_choice();
    for (int attempt = 0; attempt < 2; attempt++) {
        for (int i = 0; i < count; i++) {
            if (is_complete(requests[i]))
                return i;
        }
        requests_await(call.name, requests, count, FALSE);
    }
    return MPI_UNDEFINED;
}

int MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status)
{
    require_pointer(__func__, index, "index");
    MPI_Request none = MPI_REQUEST_NULL;
    require_statuses(THIS_MPI_CALL, status, 1);
    *index = await_any(THIS_MPI_CALL, count, requests);
    requests_retire(*index == MPI_UNDEFINED ? &none : &requests[*index], 1, status);
    return MPI_SUCCESS;
}

int MPI_Waitsome(int count, MPI_Request *requests, int *completed, int *indices,
                 MPI_Status *statuses)
{
    require_pointer(__func__, completed, "count of completed requests");
    int first = await_any(THIS_MPI_CALL, count, requests);
    *completed = first == MPI_UNDEFINED ? MPI_UNDEFINED : 0;
    for (int i = first; first != MPI_UNDEFINED && i < count; i++) {
        if (is_complete(requests[i])) {
            require_statuses(THIS_MPI_CALL, statuses, *completed + 1);
            bookkeep(THIS_MPI_CALL, "has MPI store an index in", &indices[*completed], sizeof(int));
            requests_retire(&requests[i], 1, statuses ? &statuses[*completed] : NULL);
            indices[(*completed)++] = i;
        }
    }
    return MPI_SUCCESS;
}

int MPI_Get_count(const MPI_Status *status, MPI_Datatype type, int *count)
{
    require_pointer(__func__, status, "status");
    require_type(__func__, type);
    MPI_Count elements = status->collsim_bytes / type->size;
    gboolean whole = status->collsim_bytes % type->size == 0 && elements <= G_MAXINT;
    *count = whole ? (int)elements : MPI_UNDEFINED;
    return MPI_SUCCESS;
}
