#include "sim/engines/timed/message_cost.h"

#include "sim/engines/timed/hosts.h"

MessageCosts message_costs;

void message_costs_open(const TimedRun *run, const MachineTraits *machine)
{
    gboolean intra_node = machine->has_intra_node_costs && timed_run_shares_nodes(run);
    message_costs.network = run->network;
    message_costs.node_of = intra_node ? run->node_map->node_of : NULL;
    message_costs.node = machine->effects.node;
    message_costs.blocking_eager_limit =
        (gint64)node_get(&machine->effects.node, NODE_BLOCKING_EAGER_LIMIT, 0);
    message_costs.largest_intra_eager = machine->eager_limit;
    message_costs.varies[FALSE] = run->network->follow_route != NULL;
    message_costs.varies[TRUE] =
        message_costs.varies[FALSE] || node_is_described(&machine->effects.node);
    for (int within_node = FALSE; within_node <= TRUE; within_node++) {
        for (int slot = 0; slot < 1 << RECENT_COST_BITS; slot++)
            for (int kept_eager = FALSE; kept_eager <= TRUE; kept_eager++)
                message_costs.recent[within_node][kept_eager][slot].bytes = -1;
    }
}

static Ticks extend(Ticks empty, Ticks largest, gint64 bytes)
{
    double share = (double)bytes / (double)MAX(message_costs.largest_intra_eager, 1);
    return empty + ticks_from_seconds(share * (double)MAX(largest - empty, 0) / TICKS_PER_SECOND);
}

/* A blocking send keeps it eager, at any size. Between nodes that only saves the handshake. Within
 * a node it goes through a shared buffer, at what a byte costs just below the eager limit, where a
 * rendezvous is copied once by the kernel. */
static MessageCost cost_kept_eager(gboolean within_node, gint64 bytes)
{
    MessageCost cost = message_costs.network->cost(within_node, bytes);
    if (!cost.rendezvous)
        return cost;
    cost.rendezvous = FALSE;
    if (within_node) {
        MessageCost empty = message_costs.network->cost(TRUE, 0);
        MessageCost largest =
            message_costs.network->cost(TRUE, MAX(message_costs.largest_intra_eager, 0));
        cost.send = extend(empty.send, largest.send, bytes);
        cost.isend = extend(empty.isend, largest.isend, bytes);
        cost.receive = extend(empty.receive, largest.receive, bytes);
    } else {
        Ticks saved =
            ticks_from_seconds(node_get(&message_costs.node, NODE_RENDEZVOUS_OVERHEAD, 0));
        cost.send = MAX(cost.send - saved, 0);
        cost.isend = MAX(cost.isend - saved, 0);
        cost.receive = MAX(cost.receive - saved, 0);
    }
    return cost;
}

void message_cost_remember(MessageCost *cost, gboolean within_node, gboolean kept_eager,
                           gint64 bytes)
{
    *cost = kept_eager ? cost_kept_eager(within_node, bytes)
                       : message_costs.network->cost(within_node, bytes);
}

static void stay_in_node(const Request *send, MessageCost *cost)
{
    const NodeModel *node = &message_costs.node;
    const Host *host = host_of(send->owner);
    const int *index = hosts.map->local_index;
    cost->crosses_sockets = node_socket(node, index[send->owner], host->ranks) !=
                            node_socket(node, index[send->peer], host->ranks);
    if (cost->crosses_sockets && node_states(node, NODE_CROSS_SOCKET_LATENCY))
        cost->latency = cost->handshake =
            ticks_from_seconds(node->value[NODE_CROSS_SOCKET_LATENCY]);
    if (cost->crosses_sockets && node_states(node, NODE_CROSS_SOCKET_RATE))
        cost->per_byte = 1 / node->value[NODE_CROSS_SOCKET_RATE];
    cost->is_copied = TRUE;
    cost->per_byte = host_per_byte(host, cost->per_byte);
    cost->transfer = ticks_from_seconds(cost->per_byte * (double)cost->bytes);
}

const MessageCost *message_cost_between(const Request *send, const MessageCost *by_size,
                                        gboolean within_node)
{
    static MessageCost cost;
    cost = *by_size;
    if (message_costs.network->follow_route)
        message_costs.network->follow_route(send, &cost);
    if (within_node && node_is_described(&message_costs.node))
        stay_in_node(send, &cost);
    return &cost;
}
