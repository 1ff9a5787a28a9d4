#include "sim/engines/timed/message_cost.h"

#include "sim/engines/timed/hosts.h"

MessageCosts message_costs;

void message_costs_open(const TimedRun *run, const MachineTraits *machine)
{
    gboolean intra_node = machine->has_intra_node_costs && timed_run_shares_nodes(run);
    message_costs.network = run->network;
    message_costs.node_of = intra_node ? run->node_map->node_of : NULL;
    message_costs.node = machine->effects.node;
    message_costs.varies[FALSE] = run->network->follow_route != NULL;
    message_costs.varies[TRUE] =
        message_costs.varies[FALSE] || node_is_described(&machine->effects.node);
    for (int within_node = FALSE; within_node <= TRUE; within_node++) {
        for (int slot = 0; slot < 1 << RECENT_COST_BITS; slot++)
            message_costs.recent[within_node][slot].bytes = -1;
    }
}

static void stay_in_node(const Request *send, MessageCost *cost)
{
    const NodeModel *node = &message_costs.node;
    const Host *host = host_of(send->owner);
    const int *index = hosts.map->local_index;
    double across = node_get(node, NODE_CROSS_SOCKET_LATENCY, -1);
    if (across >= 0 && node_socket(node, index[send->owner], host->ranks) !=
                           node_socket(node, index[send->peer], host->ranks))
        cost->latency = cost->handshake = ticks_from_seconds(across);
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
