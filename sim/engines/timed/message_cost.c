#include "sim/engines/timed/message_cost.h"

MessageCosts message_costs;

void message_costs_open(const Network *network, const int *node_of)
{
    message_costs.network = network;
    message_costs.node_of = node_of;
    for (int within_node = FALSE; within_node <= TRUE; within_node++) {
        for (int slot = 0; slot < 1 << RECENT_COST_BITS; slot++)
            message_costs.recent[within_node][slot].bytes = -1;
    }
}
