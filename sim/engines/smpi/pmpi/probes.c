/* MPI's probes, and the receives of the messages that they have matched. */
#include "sim/engines/smpi/pmpi/completion.h"
#include "sim/engines/smpi/pmpi/matching.h"
#include "sim/engines/smpi/pmpi/own_messages.h"
#include "sim/engines/smpi/pmpi/polling.h"
#include "sim/engines/smpi/pmpi/status.h"
#include "sim/engines/smpi/pmpi/transport.h"

/* SMPI's probe takes the time, and says whether the sender has got as far as sending. */
static gboolean is_visible(SimulatedRank *self, const Communicator *communicator, int source,
                           int tag)
{
    const Operation *send = matching_peek(self, communicator, source, tag);
    if (send && is_own_message(send)) {
        polling_step_locally(self);
        return TRUE;
    }
    if (self->simulation->has_node) {
        polling_pause(self, POLL_PROBE);
        return polling_count(self, matching_peek(self, communicator, source, tag) != NULL);
    }
    /* What is sent while it sleeps counts too, unless that cannot be told from other messages. */
    int wire_tag = send                                  ? send->wire_tag
                   : g_queue_is_empty(&self->unexpected) ? MPI_ANY_TAG
                                                         : WIRE_TAG_UNUSED;
    int found = FALSE;
    polling_step(self);
    PMPI_Iprobe(source, wire_tag, self->world, &found, MPI_STATUS_IGNORE);
    return found;
}

static gboolean probe_once(SimulatedRank *self, const Communicator *communicator, int source,
                           int tag, MPI_Status *status)
{
    if (source == MPI_PROC_NULL) {
        polling_step_locally(self);
        status_store(status, status_of_message(MPI_PROC_NULL, MPI_ANY_TAG, 0));
        return TRUE;
    }
    if (!is_visible(self, communicator, source, tag))
        return FALSE;
    const Operation *send = matching_peek(self, communicator, source, tag);
    if (send)
        status_store(status, status_of_message(send->rank, send->tag, send->bytes));
    return send != NULL;
}

static int probe(const char *call, gboolean blocks, int source, int tag, MPI_Comm comm, int *flag,
                 MPI_Message *message, MPI_Status *status)
{
    SimulatedRank *self = simulation_enter(call, source);
    const Communicator *communicator = communicator_of(self, comm);
    int code = flag ? envelope_check(OPERATION_RECEIVE, source, tag, communicator) : MPI_ERR_ARG;
    if (code != MPI_SUCCESS)
        return simulation_leave(self, code);
    self->last_peer = source = communicator_world_rank(communicator, source);
    do
        *flag = probe_once(self, communicator, source, tag, status);
    while (blocks && !*flag);
    Operation *send = *flag && message ? matching_peek(self, communicator, source, tag) : NULL;
    if (send)
        send->is_probed = TRUE;
    if (message)
        *message = send ? g_rc_box_acquire(send) : MPI_MESSAGE_NO_PROC;
    return simulation_leave(self, MPI_SUCCESS);
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    int found;
    return probe(__func__, TRUE, source, tag, comm, &found, NULL, status);
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    return probe(__func__, FALSE, source, tag, comm, flag, NULL, status);
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    int found;
    return probe(__func__, TRUE, source, tag, comm, &found, message, status);
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                MPI_Status *status)
{
    return probe(__func__, FALSE, source, tag, comm, flag, message, status);
}

static int start_probed(SimulatedRank *self, Data data, MPI_Message *message, gboolean blocks,
                        Operation **receive)
{
    if (!message)
        return MPI_ERR_ARG;
    Operation *send = g_steal_pointer(message);
    int code =
        operation_new(self, OPERATION_RECEIVE, data, send ? send->rank : MPI_PROC_NULL, MPI_ANY_TAG,
                      send ? send->communicator : communicator_hidden(self), self->rank, receive);
    if (code != MPI_SUCCESS)
        return code;
    (*receive)->probed = send;
    return transport_start(*receive, blocks);
}

int MPI_Mrecv(void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status)
{
    SimulatedRank *self = simulation_enter(__func__, -1);
    g_autoptr(Operation) receive = NULL;
    int code = start_probed(self, (Data){buf, count, datatype}, message, TRUE, &receive);
    return simulation_leave(self, code != MPI_SUCCESS ? code : completion_wait(receive, status));
}

int MPI_Imrecv(void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
               MPI_Request *request)
{
    SimulatedRank *self = simulation_enter(__func__, -1);
    g_autoptr(Operation) receive = NULL;
    int code = request ? start_probed(self, (Data){buf, count, datatype}, message, FALSE, &receive)
                       : MPI_ERR_REQUEST;
    if (code == MPI_SUCCESS)
        *request = operation_open(g_steal_pointer(&receive));
    return simulation_leave(self, code);
}
