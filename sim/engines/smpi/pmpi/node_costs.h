/* What one message costs under the node model, with nothing in its way. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

/* In seconds and bytes a second. */
typedef struct {
    gboolean is_local; /* within a node */
    gboolean is_rendezvous;
    double send_overhead, receive_overhead;
    double handshake; /* the latency of an empty message */
    double latency, transfer;
    double rate_limit; /* of the copy or the flow; negative where the links set the only one */
} NodeCosts;

NodeCosts node_costs(const Operation *send, gboolean blocks);
