#include "sim/engines/smpi/pmpi/transport.h"

#include <simgrid/engine.h>

#include "sim/engines/smpi/pmpi/endless_sends.h"
#include "sim/engines/smpi/pmpi/exchange.h"
#include "sim/engines/smpi/pmpi/matching.h"
#include "sim/engines/smpi/pmpi/node_messages.h"
#include "sim/engines/smpi/pmpi/one_queue.h"
#include "sim/engines/smpi/pmpi/own_messages.h"
#include "sim/engines/smpi/pmpi/polling.h"
#include "sim/engines/smpi/pmpi/recorder.h"
#include "sim/engines/smpi/pmpi/send_queue.h"
#include "sim/engines/smpi/pmpi/status.h"

/* SMPI neither buffers nor delivers the contents of MPI_BOTTOM, unless it has a type to pack. */
static Data data_to_send(const Operation *send)
{
    Payload *payload = send->owner->simulation->payload;
    Data data = send->data;
    if (!payload || payload_send(payload, send->owner->rank, data.address, send->bytes))
        return data;
    if (type_is_predefined(data.type))
        return (Data){MPI_BOTTOM, data.count, data.type};
    if (!data_is_unbacked(payload, data))
        return data;
    if (send->bytes <= G_MAXINT)
        return (Data){MPI_BOTTOM, (int)send->bytes, MPI_BYTE};
    /* Beyond 2 GiB, the last few bytes are below the precision of a result. */
    gint64 count = send->bytes / (gint64)sizeof(long double);
    return count <= G_MAXINT ? (Data){MPI_BOTTOM, (int)count, MPI_LONG_DOUBLE} : data;
}

/* The time depends on what is sent and the status is ours, so SMPI may be told of more room than
 * there is. It chooses a queue by the low 32 bits of the size, and misses a large message unless
 * they make a large int. */
static Data data_to_receive(const Operation *receive)
{
    const Payload *payload = receive->owner->simulation->payload;
    Data data = receive->data;
    if (payload && (receive->bytes == 0 || data_is_unbacked(payload, data)))
        return (Data){MPI_BOTTOM, G_MAXINT, MPI_BYTE};
    if (!payload || receive->bytes <= G_MAXINT || !type_is_predefined(data.type))
        return data;
    gint64 room = (((receive->bytes >> 32) + 1) << 32) + G_MAXINT;
    return (Data){data.address, (int)MIN(room / (gint64)sizeof(long double), G_MAXINT),
                  MPI_LONG_DOUBLE};
}

static int send_on_smpi(Operation *send, OperationKind kind, gboolean blocks)
{
    Data data = data_to_send(send);
    MPI_Comm comm = send->owner->world;
    if (blocks)
        return (kind == OPERATION_SEND            ? PMPI_Send
                : kind == OPERATION_BUFFERED_SEND ? PMPI_Bsend
                                                  : PMPI_Ssend)(data.address, data.count, data.type,
                                                                send->peer, send->wire_tag, comm);
    return (kind == OPERATION_SEND            ? PMPI_Isend
            : kind == OPERATION_BUFFERED_SEND ? PMPI_Ibsend
                                              : PMPI_Issend)(
        data.address, data.count, data.type, send->peer, send->wire_tag, comm, &send->smpi_request);
}

static int start_send(Operation *send, gboolean blocks)
{
    SimulatedRank *self = send->owner;
    const Simulation *simulation = self->simulation;
    OperationKind kind = send->kind;
    /* SMPI compares the size with the eager limit as an int, and would find 2 GiB small. */
    if (kind == OPERATION_SEND && (simulation->synchronous || send->bytes > G_MAXINT))
        kind = OPERATION_SYNCHRONOUS_SEND;
    if (simulation->payload)
        meter_count_message(simulation->payload->meter, self->rank, send->peer, send->bytes);
    if (simulation->has_node)
        return node_messages_send(send, blocks);
    one_queue_check_send(send->bytes, kind == OPERATION_SYNCHRONOUS_SEND);
    recorder_before_send(send, kind == OPERATION_SYNCHRONOUS_SEND);
    Operation *receive = matching_post(send);
    g_clear_pointer(&receive, operation_unref);
    send_queue_enter(self, send->peer, send->bytes);
    int code = send_on_smpi(send, kind, blocks);
    send_queue_leave(self, send->peer, send->bytes);
    if (blocks)
        exchange_await_turn(send);
    recorder_after_send(send, blocks && kind != OPERATION_BUFFERED_SEND);
    send->is_complete = send->smpi_request == MPI_REQUEST_NULL;
    return code;
}

static void drop_smpi_request(Operation *receive)
{
    if (receive->smpi_request == MPI_REQUEST_NULL)
        return;
    PMPI_Cancel(&receive->smpi_request);
    PMPI_Request_free(&receive->smpi_request);
}

static void start_own_send(Operation *send)
{
    g_autoptr(Operation) receive = matching_post(send);
    if (receive) {
        drop_smpi_request(receive);
        own_messages_deliver(send, receive);
    } else {
        operation_keep_type(send);
    }
}

static int start_receive(Operation *receive)
{
    SimulatedRank *self = receive->owner;
    Payload *payload = self->simulation->payload;
    g_autoptr(Operation) send = matching_post(receive);
    if (send && is_own_message(receive)) {
        own_messages_deliver(send, receive);
        return MPI_SUCCESS;
    }
    if (is_own_message(receive) || (payload && receive->peer == MPI_ANY_SOURCE))
        operation_keep_type(receive);
    if (is_own_message(receive))
        return MPI_SUCCESS;
    if (payload)
        payload_receive(payload, self->rank, receive->data.address, receive->bytes);
    receive->posted_at = simgrid_get_clock();
    if (self->simulation->has_node)
        return node_messages_receive(receive, send);
    Data data = data_to_receive(receive);
    return PMPI_Irecv(data.address, data.count, data.type, receive->peer, receive->wire_tag,
                      self->world, &receive->smpi_request);
}

int transport_start(Operation *operation, gboolean blocks)
{
    if (operation_sends(operation))
        endless_sends_count(operation);
    operation_activate(operation);
    if (operation->peer == MPI_PROC_NULL) {
        operation->status = status_of_message(MPI_PROC_NULL, MPI_ANY_TAG, 0);
        operation->is_complete = TRUE;
        return MPI_SUCCESS;
    }
    if (operation->kind == OPERATION_RECEIVE)
        return start_receive(operation);
    polling_note_progress();
    if (!is_own_message(operation))
        return start_send(operation, blocks);
    start_own_send(operation);
    return MPI_SUCCESS;
}

void transport_finish(Operation *operation)
{
    operation->smpi_request = MPI_REQUEST_NULL;
    operation->is_complete = TRUE;
    polling_note_progress();
    if (operation->kind == OPERATION_RECEIVE)
        matching_release(operation);
    if (is_node_message(operation)) {
        node_messages_finish(operation);
        return;
    }
    recorder_complete(operation);
    exchange_await_turn(operation);
    recorder_work(operation->owner, SPAN_WAIT, 0);
}

void transport_cancel(Operation *receive)
{
    if (!matching_withdraw(receive))
        return;
    drop_smpi_request(receive);
    matching_release(receive);
    receive->status.cancelled = TRUE;
    receive->is_complete = TRUE;
}
