#include "sim/engines/timed/protocol.h"

#include "sim/engines/timed/cores.h"
#include "sim/engines/timed/effects.h"

static struct {
    const Network *network;
    Noise noise;
    gboolean overlaps_exchanges;
    gboolean turns_by_readiness; /* and not in the order of matching */
    const int *node_of;          /* NULL if each rank has a node of its own */
    Ticks card_gap, *card_free_at;
} protocol;

static int node_of(int rank)
{
    return protocol.node_of ? protocol.node_of[rank] : rank;
}

static void on_complete(void *request)
{
    runtime_complete(request);
}

static inline void set_off(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    if (cost->is_copied) {
        protocol_left(send, time);
        cores_copy_message(send, cost, time + cost->latency);
    } else {
        protocol.network->depart(send, cost, time);
    }
}

G_GNUC_NO_INLINE static void set_off_disturbed(TimedRequest *send, const MessageCost *cost,
                                               Ticks time)
{
    MessageCost disturbed = *cost;
    disturbed.latency += noise_delay(&protocol.noise, cost->latency + cost->transfer);
    set_off(send, &disturbed, time);
}

static inline void launch(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    if (G_UNLIKELY(protocol.noise.mean > 0))
        set_off_disturbed(send, cost, time);
    else
        set_off(send, cost, time);
}

static void on_card(void *subject)
{
    TimedRequest *send = subject;
    Ticks *free_at = &protocol.card_free_at[node_of(send->request.owner)];
    Ticks turn = MAX(*free_at, events.now);
    *free_at = ticks_checked(turn + protocol.card_gap);
    launch(send, message_cost(&send->request), turn);
}

static inline void depart(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    if (protocol.card_gap > 0 && node_of(send->request.owner) != node_of(send->request.peer))
        events_schedule(time, EVENT_CARD, send);
    else
        launch(send, cost, time);
}

static void on_exchange(void *subject)
{
    TimedRequest *send = subject;
    const MessageCost *cost = message_cost(&send->request);
    depart(send, cost, effects_take_turn(&send->request, cost, events.now));
}

static void depart_out_of_turn(TimedRequest *send, MessageCost cost, Ticks time, Ticks turn)
{
    cost.least_duration =
        turn - time + cost.transfer + (Ticks)((double)cost.latency / cost.latency_factor);
    launch(send, &cost, time);
}

void protocol_send(TimedRequest *send, const MessageCost *cost)
{
    if (!cost->is_copied && protocol.network->announce)
        protocol.network->announce(send, cost);
    if (!send->rendezvous)
        depart(send, cost, send->time);
    else if (G_UNLIKELY(send->buffered))
        protocol_complete(send, send->time);
}

G_GNUC_NO_INLINE static void begin_rendezvous(TimedRequest *send, const TimedRequest *receive)
{
    const MessageCost *cost = message_cost(&send->request);
    Ticks ready = rendezvous_departure(send, receive, cost);
    if (G_UNLIKELY(protocol.turns_by_readiness)) {
        events_schedule(ready, EVENT_EXCHANGE, send);
        return;
    }
    Ticks turn = effects_take_turn(&send->request, cost, ready);
    if (G_UNLIKELY(turn > ready) && protocol.overlaps_exchanges)
        depart_out_of_turn(send, *cost, ready, turn);
    else
        depart(send, cost, turn);
}

void protocol_match(TimedRequest *send, TimedRequest *receive)
{
    if (send->rendezvous)
        begin_rendezvous(send, receive);
    else if (send->arrival != NOT_YET)
        protocol_complete(receive, send->arrival);
}

/* A rank that has the card to itself is held back by its own overhead first. */
Ticks protocol_card_gap(const TimedRun *run, const MachineTraits *machine)
{
    double gap = 1 / node_get(&machine->effects.node, NODE_MESSAGE_RATE, INFINITY);
    gboolean matters = timed_run_shares_nodes(run) || gap > machine->least_send_overhead;
    return matters ? (Ticks)(gap * TICKS_PER_SECOND + 0.5) : 0;
}

void protocol_open(const TimedRun *run, const MachineTraits *machine, Noise noise)
{
    protocol.network = run->network;
    protocol.noise = noise;
    protocol.overlaps_exchanges = machine->overlaps_exchanges;
    protocol.turns_by_readiness =
        machine->effects.serial_exchange > 0 && node_is_described(&machine->effects.node);
    protocol.node_of = timed_run_shares_nodes(run) ? run->node_map->node_of : NULL;
    protocol.card_gap = protocol_card_gap(run, machine);
    if (protocol.card_gap > 0)
        protocol.card_free_at = g_new0(Ticks, protocol.node_of ? run->node_map->nodes : run->ranks);
    events.handlers[EVENT_COMPLETE] = on_complete;
    events.handlers[EVENT_EXCHANGE] = on_exchange;
    events.handlers[EVENT_CARD] = on_card;
}

void protocol_close(void)
{
    g_clear_pointer(&protocol.card_free_at, g_free);
}
