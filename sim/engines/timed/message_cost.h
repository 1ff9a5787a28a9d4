/* The network's cost of a message, remembered for the sizes in use. */
#pragma once

#include "sim/engines/timed/network.h"

enum { RECENT_COST_BITS = 5 };

typedef struct {
    const Network *network;
    const int *node_of;
    MessageCost recent[2][1 << RECENT_COST_BITS]; /* between nodes and within them, by hash */
} MessageCosts;

extern MessageCosts message_costs;

/* `node_of` is NULL if all messages cost as between nodes. */
void message_costs_open(const Network *network, const int *node_of);

static inline gboolean message_is_within_node(const Request *send)
{
    const int *node_of = message_costs.node_of;
    return node_of && node_of[send->owner] == node_of[send->peer];
}

/* Valid until the next call. */
static inline const MessageCost *message_cost(const Request *send)
{
    gboolean within_node = message_is_within_node(send);
    gint64 bytes = request_bytes(send);
    guint32 slot = ((guint32)bytes * 2654435769u) >> (32 - RECENT_COST_BITS);
    MessageCost *cost = &message_costs.recent[within_node][slot];
    if (G_UNLIKELY(cost->bytes != bytes))
        *cost = message_costs.network->cost(within_node, bytes);
    return cost;
}
