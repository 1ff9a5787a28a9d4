/* The network's cost of a message, remembered for the sizes in use. */
#pragma once

#include "sim/engines/timed/network.h"

enum { RECENT_COST_BITS = 5 };

typedef struct {
    const Network *network;
    const int *node_of; /* NULL if all messages cost as between nodes */
    NodeModel node;
    gboolean varies[2]; /* with the ranks, between nodes and within them */
    gint64 blocking_eager_limit, largest_intra_eager;
    MessageCost
        recent[2][2][1 << RECENT_COST_BITS]; /* likewise, if kept eager, and by hash of the size */
} MessageCosts;

extern MessageCosts message_costs;

void message_costs_open(const TimedRun *run, const MachineTraits *machine);

static inline gboolean message_is_within_node(const Request *send)
{
    const int *node_of = message_costs.node_of;
    return node_of && node_of[send->owner] == node_of[send->peer];
}

void message_cost_remember(MessageCost *cost, gboolean within_node, gboolean kept_eager,
                           gint64 bytes);

/* Whole as to the overheads and the protocol, but perhaps not as to the way between. Each of these
 * results is valid until the next call. */
static inline const MessageCost *message_cost_by_size(const Request *send, gboolean within_node)
{
    gint64 bytes = request_bytes(send);
    guint32 slot = ((guint32)bytes * 2654435769u) >> (32 - RECENT_COST_BITS);
    gboolean kept_eager = G_UNLIKELY(bytes < message_costs.blocking_eager_limit) &&
                          (send->is_blocking || send->is_sendrecv);
    MessageCost *cost = &message_costs.recent[within_node][kept_eager][slot];
    if (G_UNLIKELY(cost->bytes != bytes))
        message_cost_remember(cost, within_node, kept_eager, bytes);
    return cost;
}

const MessageCost *message_cost_between(const Request *send, const MessageCost *by_size,
                                        gboolean within_node);

static inline const MessageCost *message_cost(const Request *send)
{
    gboolean within_node = message_is_within_node(send);
    const MessageCost *cost = message_cost_by_size(send, within_node);
    return message_costs.varies[within_node] ? message_cost_between(send, cost, within_node) : cost;
}
