#include "sim/engines/smpi/pmpi/node_messages.h"

#include <simgrid/actor.h>
#include <simgrid/engine.h>

#include "models/platform/platform.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/smpi/pmpi/contents.h"
#include "sim/engines/smpi/pmpi/exchange.h"
#include "sim/engines/smpi/pmpi/matching.h"
#include "sim/engines/smpi/pmpi/node_timeline.h"
#include "sim/engines/smpi/resources/timers.h"

/* It lives until its receive is finished. */
typedef struct NodeMessage {
    Operation *send;    /* with a reference */
    Operation *receive; /* NULL until the match; its owner keeps it active */
    SimulatedRank *from, *to;
    NodeCosts costs;
    double sent_at;
    gboolean has_arrived;
    void *contents;
} NodeMessage;

/* Of messages that reach a card or a core at one instant, the lowest sender's is first. */
static void schedule(NodeMessage *message, double time, Task step)
{
    timer_set(time, message->from->rank, step, message);
}

static void make_ready(Operation *operation)
{
    if (operation->is_ready)
        return;
    operation->is_ready = TRUE;
    operation->ready_at = simgrid_get_clock();
    signal_raise(&operation->owner->progress);
}

static void arrive(void *data)
{
    NodeMessage *message = data;
    node_timeline_arrive(message->send);
    make_ready(message->send);
    /* Last, as any call to SimGrid may let the receiver run, which then frees the message. */
    message->has_arrived = TRUE;
    if (message->receive)
        make_ready(message->receive);
}

static void copy(void *data)
{
    NodeMessage *message = data;
    core_submit(&message->to->core, message->send->bytes, message->costs.rate_limit, arrive,
                message);
}

static void leave_card(void *data)
{
    NodeMessage *message = data;
    if (!message->costs.is_rendezvous)
        make_ready(message->send);
    card_send(message->from->card, message->to->card, message->send->bytes + SMPI_ENVELOPE_BYTES,
              message->costs.rate_limit, arrive, message);
}

static void queue_at_card(void *data)
{
    NodeMessage *message = data;
    schedule(message, card_take_turn(message->from->card), leave_card);
}

static void depart(void *data)
{
    NodeMessage *message = data;
    if (message->costs.is_local)
        schedule(message, simgrid_get_clock() + message->costs.latency, copy);
    else
        schedule(message,
                 exchange_turn(message->from, message->to->rank, message->send->bytes,
                               message->costs.transfer),
                 queue_at_card);
}

static void match(NodeMessage *message, Operation *receive)
{
    message->receive = receive;
    receive->carried = message;
    double handshake = message->costs.is_rendezvous ? message->costs.handshake : 0;
    double ready_at = MAX(message->sent_at + handshake, receive->posted_at) + handshake;
    node_timeline_match(receive, message->costs.is_rendezvous ? ready_at - simgrid_get_clock() : 0);
    if (message->costs.is_rendezvous)
        schedule(message, ready_at, depart);
    else if (message->has_arrived)
        make_ready(receive);
}

/* The overhead may overlap the message before. */
static void await_send_queue(SimulatedRank *self, const NodeCosts *costs)
{
    if (!effects_enabled()->send_queue || costs->is_local || costs->is_rendezvous)
        return;
    sg_actor_sleep_for(self->queue.free_at - costs->send_overhead - simgrid_get_clock());
    self->queue.free_at = simgrid_get_clock() + costs->send_overhead + costs->transfer;
    node_timeline_wait_before(self, 0);
}

int node_messages_send(Operation *send, gboolean blocks)
{
    SimulatedRank *self = send->owner;
    if (!contents_can_pass(send))
        return MPI_ERR_COUNT;
    NodeMessage *message = send->carried = g_new(NodeMessage, 1);
    *message = (NodeMessage){.send = g_rc_box_acquire(send),
                             .from = self,
                             .to = &self->simulation->of_rank[send->peer],
                             .costs = node_costs(send, blocks),
                             .contents = contents_take(send)};
    await_send_queue(self, &message->costs);
    timer_sleep(message->costs.send_overhead, self->rank, &self->progress);
    message->sent_at = simgrid_get_clock();
    node_timeline_send(send, &message->costs);

    gboolean is_eager = !message->costs.is_rendezvous;
    if (send->kind == OPERATION_BUFFERED_SEND || (is_eager && message->costs.is_local))
        make_ready(send);
    g_autoptr(Operation) receive = matching_post(send);
    if (receive)
        match(message, receive);
    if (is_eager)
        depart(message);
    return MPI_SUCCESS;
}

int node_messages_receive(Operation *receive, Operation *send)
{
    operation_keep_type(receive);
    if (send)
        match(send->carried, receive);
    return contents_can_pass(receive) ? MPI_SUCCESS : MPI_ERR_COUNT;
}

int node_messages_await_any(Operation *const *operations, int count)
{
    for (;;) {
        SimulatedRank *self = NULL;
        int first = MPI_UNDEFINED;
        for (int i = 0; i < count; i++) {
            const Operation *each = operations[i];
            if (!each || !is_node_message(each))
                continue;
            self = each->owner;
            if (each->is_ready &&
                (first == MPI_UNDEFINED || each->ready_at < operations[first]->ready_at))
                first = i;
        }
        if (!self || first != MPI_UNDEFINED)
            return first;
        signal_await(&self->progress, 0);
    }
}

void node_messages_finish(Operation *operation)
{
    node_timeline_waited(operation);
    if (operation->kind != OPERATION_RECEIVE)
        return;
    g_autofree NodeMessage *message = g_steal_pointer(&operation->carried);
    g_autoptr(Operation) send = message->send;
    contents_deliver(message->contents, send->bytes, operation);
    sg_actor_sleep_for(message->costs.receive_overhead);
    node_timeline_receive(operation);
}
