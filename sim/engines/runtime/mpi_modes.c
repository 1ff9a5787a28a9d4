/* Ready, buffered and persistent requests. */
#include "sim/engines/runtime/handles.h"

static RequestKind kind_of(MessageMode mode)
{
    return mode == MODE_RECEIVE       ? REQUEST_RECEIVE
           : mode == MODE_SYNCHRONOUS ? REQUEST_SYNCHRONOUS_SEND
                                      : REQUEST_SEND;
}

static MessageOrder order_of(MpiCall call, MessageMode mode, const void *buffer, gint64 count,
                             MPI_Datatype type, int peer, int tag, MPI_Comm comm)
{
    require_buffer(call.name, peer == MPI_PROC_NULL ? &request_to_nobody : buffer, count, type);
    return (MessageOrder){mode, buffer, count, type,
                          envelope_resolve(call, kind_of(mode), peer, tag, comm)};
}

static void require_posted_receive(MpiCall call, const Envelope *envelope)
{
    if (!queue_peek(&runtime.ranks[envelope->peer].posted, runtime.running, envelope->tag,
                    envelope->context))
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called %s for a ready send, but rank %d may not have posted its receive yet",
                     call.name, envelope->peer);
}

static void require_attached_room(MpiCall call, gint64 bytes)
{
    const RankExtras *extras = own_extras();
    if (bytes + MPI_BSEND_OVERHEAD > extras->attached.size - extras->attached.used)
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called %s for a buffered send of %" G_GINT64_FORMAT
                     " bytes and MPI_BSEND_OVERHEAD, with %" G_GINT64_FORMAT
                     " in use of the %" G_GINT64_FORMAT " that are attached",
                     call.name, bytes, extras->attached.used, extras->attached.size);
}

static void leave_in_buffer(Request *send)
{
    if (!request_watch(send)) {
        send->is_buffered = TRUE;
        own_extras()->attached.used += request_bytes(send) + MPI_BSEND_OVERHEAD;
    }
    request_detach(send, TRUE);
}

static Request *carry_out(MpiCall call, const MessageOrder *order, gboolean is_blocking)
{
    Envelope envelope = order->envelope;
    envelope.site = call.site;
    if (envelope.peer == MPI_PROC_NULL)
        return &request_to_nobody;
    /* Whether these two are legal depends on how far the receiver is. */
    if (order->mode == MODE_READY || order->mode == MODE_BUFFERED)
        before_choice();
    if (order->mode == MODE_READY)
        require_posted_receive(call, &envelope);
    if (order->mode == MODE_BUFFERED)
        require_attached_room(call, order->count * order->type->size);
    Request *request = request_offer(kind_of(order->mode), is_blocking, order->buffer, order->count,
                                     order->type, envelope);
    if (order->mode != MODE_BUFFERED)
        return request;
    leave_in_buffer(request);
    return &request_to_nobody;
}

static int attach(const char *call, void *buffer, gint64 size)
{
    RankExtras *extras = own_extras();
    require_buffer(call, buffer, size, MPI_BYTE);
    if (extras->attached.address)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s while a buffer is attached", call);
    extras->attached.address = buffer;
    extras->attached.size = size;
    return MPI_SUCCESS;
}

/* Returns its size. */
static gint64 detach(MpiCall call, void **buffer)
{
    RankExtras *extras = own_extras();
    while (extras->attached.used > 0)
        progress_wait(call.name);
    before_choice();
    gint64 size = extras->attached.size;
    RESULT(call, buffer) = g_steal_pointer(&extras->attached.address);
    extras->attached.size = 0;
    return size;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PARAMETERS(Buffer, Count, peer)                                                            \
    Buffer *buffer, Count count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define ORDER(mode, peer) order_of(THIS_MPI_CALL, mode, buffer, count, type, peer, tag, comm)

#define SENDS(blocking, immediate, mode, Count)                                                    \
    int blocking(PARAMETERS(const void, Count, destination))                                       \
    {                                                                                              \
        MessageOrder order = ORDER(mode, destination);                                             \
        return request_finish(THIS_MPI_CALL, carry_out(THIS_MPI_CALL, &order, TRUE), NULL);        \
    }                                                                                              \
    int immediate(PARAMETERS(const void, Count, destination), MPI_Request *request)                \
    {                                                                                              \
        MessageOrder order = ORDER(mode, destination);                                             \
        RESULT(THIS_MPI_CALL, request) = carry_out(THIS_MPI_CALL, &order, FALSE);                  \
        return MPI_SUCCESS;                                                                        \
    }

#define PERSISTENT(name, mode, Buffer, Count, peer)                                                \
    int name(PARAMETERS(Buffer, Count, peer), MPI_Request *request)                                \
    {                                                                                              \
        RESULT(THIS_MPI_CALL, request) = proxy_new((Proxy){.order = ORDER(mode, peer)});           \
        runtime_account(*request, "persistent request made", THIS_MPI_CALL.site);                  \
        return MPI_SUCCESS;                                                                        \
    }

#define MODE_CALLS(form, Count)                                                                    \
    SENDS(MPI_Rsend##form, MPI_Irsend##form, MODE_READY, Count)                                    \
    SENDS(MPI_Bsend##form, MPI_Ibsend##form, MODE_BUFFERED, Count)                                 \
    PERSISTENT(MPI_Send_init##form, MODE_STANDARD, const void, Count, destination)                 \
    PERSISTENT(MPI_Ssend_init##form, MODE_SYNCHRONOUS, const void, Count, destination)             \
    PERSISTENT(MPI_Rsend_init##form, MODE_READY, const void, Count, destination)                   \
    PERSISTENT(MPI_Bsend_init##form, MODE_BUFFERED, const void, Count, destination)                \
    PERSISTENT(MPI_Recv_init##form, MODE_RECEIVE, void, Count, source)                             \
    int MPI_Buffer_attach##form(void *buffer, Count size)                                          \
    {                                                                                              \
        return attach(__func__, buffer, size);                                                     \
    }                                                                                              \
    int MPI_Buffer_detach##form(void *buffer, Count *size)                                         \
    {                                                                                              \
        RESULT(THIS_MPI_CALL, size) = (Count)detach(THIS_MPI_CALL, buffer);                        \
        return MPI_SUCCESS;                                                                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

MODE_CALLS(, int)
MODE_CALLS(_c, MPI_Count)

static int start_all(MpiCall call, int count, const MPI_Request *requests)
{
    require_count(call.name, count);
    require_array(call, requests, count, sizeof(MPI_Request));
    for (int i = 0; i < count; i++) {
        Proxy *proxy = proxy_of(call.name, requests[i]);
        if (!proxy || proxy->task || proxy->started)
            runtime_stop(RUN_BAD_ARGUMENT, "called %s on a request that is %s", call.name,
                         proxy && proxy->started ? "still active" : "not persistent");
        proxy->started = carry_out(call, &proxy->order, FALSE);
    }
    return MPI_SUCCESS;
}

int MPI_Start(MPI_Request *request)
{
    return start_all(THIS_MPI_CALL, 1, request);
}

int MPI_Startall(int count, MPI_Request *requests)
{
    return start_all(THIS_MPI_CALL, count, requests);
}
