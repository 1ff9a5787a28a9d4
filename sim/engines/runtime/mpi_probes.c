/* Looking at a message before receiving it. */
#include "sim/engines/runtime/handles.h"

typedef struct {
    Envelope envelope;
    Request *found;
} Probe;

static gboolean finds_message(void *data)
{
    Probe *probe = data;
    const Envelope *wanted = &probe->envelope;
    Queue *unexpected = &runtime.ranks[runtime.running].unexpected;
    if (wanted->peer == MPI_PROC_NULL)
        return TRUE;
    if (wanted->peer == MPI_ANY_SOURCE)
        queue_make_whole(unexpected);
    probe->found = queue_peek(unexpected, wanted->peer, wanted->tag, wanted->context);
    return probe->found &&
           (!runtime.observer.has_announced || runtime.observer.has_announced(probe->found));
}

/* Waits if there is no `flag`, and takes the message out of the queue if there is a `message`. */
static int look(MpiCall call, int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                MPI_Status *status)
{
    Probe probe = {envelope_resolve(call, REQUEST_RECEIVE, source, tag, comm), NULL};
    runtime.ranks[runtime.running].probes = TRUE;
    if (flag) {
        guint64 subject = ((guint64)(guint)source << 32 | (guint)tag) ^ (guintptr)comm;
        gboolean found = progress_poll(call, subject, finds_message, &probe);
        RESULT(call, flag) = found;
        if (!found)
            return MPI_SUCCESS;
    } else {
        before_choice();
        while (!finds_message(&probe))
            progress_wait(call.name);
    }
    if (status)
        give_status(call, status,
                    probe.found ? message_status(probe.found) : request_status(&request_to_nobody));
    if (message && probe.found)
        queue_remove(&runtime.ranks[runtime.running].unexpected, probe.found);
    if (message)
        RESULT(call, message) = probe.found ? probe.found : MPI_MESSAGE_NO_PROC;
    before_choice();
    return MPI_SUCCESS;
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    return look(THIS_MPI_CALL, source, tag, comm, NULL, NULL, status);
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    require_pointer(__func__, flag, "flag");
    return look(THIS_MPI_CALL, source, tag, comm, flag, NULL, status);
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    require_pointer(__func__, message, "message");
    return look(THIS_MPI_CALL, source, tag, comm, NULL, message, status);
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                MPI_Status *status)
{
    require_pointer(__func__, flag, "flag");
    require_pointer(__func__, message, "message");
    return look(THIS_MPI_CALL, source, tag, comm, flag, message, status);
}

static Request *receive_probed(MpiCall call, gboolean is_blocking, void *buffer, gint64 count,
                               MPI_Datatype type, MPI_Message *message)
{
    require_pointer(call.name, message, "message");
    Request *send = g_steal_pointer(message);
    if (send == MPI_MESSAGE_NO_PROC)
        return &request_to_nobody;
    require_buffer(call.name, buffer, count, type);
    if (!arena_holds(&runtime.request_arena, send) || send->peer != runtime.running ||
        (send->state & (REQUEST_LIVE | REQUEST_MATCHED)) != REQUEST_LIVE)
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called %s on a message that it never probed or has already received",
                     call.name);
    Request *receive =
        request_start_large(REQUEST_RECEIVE, is_blocking, buffer, count, type,
                            (Envelope){send->owner, send->tag, send->context, call.site});
    requests_match(send, receive);
    return receive;
}

#define PROBED_RECEIVES(form, Count)                                                               \
    int MPI_Mrecv##form(void *buffer, Count count, MPI_Datatype type, MPI_Message *message,        \
                        MPI_Status *status)                                                        \
    {                                                                                              \
        MpiCall call = THIS_MPI_CALL;                                                              \
        return request_finish(call, receive_probed(call, TRUE, buffer, count, type, message),      \
                              status);                                                             \
    }                                                                                              \
    int MPI_Imrecv##form(void *buffer, Count count, MPI_Datatype type, MPI_Message *message,       \
                         MPI_Request *request)                                                     \
    {                                                                                              \
        MpiCall call = THIS_MPI_CALL;                                                              \
        RESULT(call, request) = receive_probed(call, FALSE, buffer, count, type, message);         \
        return MPI_SUCCESS;                                                                        \
    }

PROBED_RECEIVES(, int)
PROBED_RECEIVES(_c, MPI_Count)
