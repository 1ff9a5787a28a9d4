#include "sim/engines/smpi/pmpi/matching.h"

#include "sim/engines/smpi/pmpi/exchange.h"
#include "sim/engines/smpi/pmpi/inspector.h"
#include "sim/engines/smpi/pmpi/status.h"

static gboolean matches(const Operation *send, const Operation *receive)
{
    if (send->is_probed || receive->probed)
        return receive->probed == send;
    return send->communicator == receive->communicator &&
           (receive->peer == MPI_ANY_SOURCE || receive->peer == send->owner->rank) &&
           (receive->tag == MPI_ANY_TAG || receive->tag == send->tag);
}

static GList *find_other_half(const GQueue *queue, const Operation *operation)
{
    gboolean receives = operation->kind == OPERATION_RECEIVE;
    GList *link = queue->head;
    while (link && !(receives ? matches(link->data, operation) : matches(operation, link->data)))
        link = link->next;
    return link;
}

/* SMPI keeps a counter for each tag that it has seen, so they are used again. */
static int take_wire_tag(SimulatedRank *receiver)
{
    return g_queue_is_empty(&receiver->spare_wire_tags)
               ? ++receiver->wire_tags
               : GPOINTER_TO_INT(g_queue_pop_head(&receiver->spare_wire_tags));
}

void matching_release(const Operation *receive)
{
    g_queue_push_head(&receive->owner->spare_wire_tags, GINT_TO_POINTER(receive->wire_tag));
}

static void pair(Operation *send, Operation *receive)
{
    if (inspector)
        inspector->match(send, receive);
    receive->peer = send->owner->rank;
    receive->status = status_of_message(send->rank, send->tag, MIN(send->bytes, receive->bytes));
    receive->message = send->message;
    if (send->bytes > receive->bytes)
        receive->status.MPI_ERROR =
            simulation_note_result(receive->owner, receive->call, MPI_ERR_TRUNCATE);
    exchange_take_turn(send, receive);
}

Operation *matching_post(Operation *operation)
{
    gboolean receives = operation->kind == OPERATION_RECEIVE;
    SimulatedRank *receiver =
        receives ? operation->owner : &operation->owner->simulation->of_rank[operation->peer];
    GQueue *others = receives ? &receiver->unexpected : &receiver->posted;
    GList *link = find_other_half(others, operation);
    if (!link) {
        operation->wire_tag = take_wire_tag(receiver);
        g_queue_push_tail(receives ? &receiver->posted : &receiver->unexpected,
                          g_rc_box_acquire(operation));
        return NULL;
    }
    Operation *other = link->data;
    g_queue_delete_link(others, link);
    operation->wire_tag = other->wire_tag;
    pair(receives ? other : operation, receives ? operation : other);
    return other;
}

Operation *matching_peek(SimulatedRank *self, const Communicator *communicator, int source, int tag)
{
    Operation receive = {
        .kind = OPERATION_RECEIVE, .communicator = communicator, .peer = source, .tag = tag};
    const GList *link = find_other_half(&self->unexpected, &receive);
    return link ? link->data : NULL;
}

gboolean matching_withdraw(Operation *receive)
{
    if (!g_queue_remove(&receive->owner->posted, receive))
        return FALSE;
    operation_unref(receive);
    return TRUE;
}
