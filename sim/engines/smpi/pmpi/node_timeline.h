/* Writes the Timeline of a run under the node model, which knows every time exactly. Each function
 * is called as its step ends, and does nothing unless the simulation has a recorder. */
#pragma once

#include "sim/engines/smpi/pmpi/node_costs.h"

/* The rank was held up until `seconds` ago. */
void node_timeline_wait_before(const SimulatedRank *self, double seconds);

void node_timeline_send(Operation *send, const NodeCosts *costs);

/* `handshake` is how long the message is still held back by control messages. */
void node_timeline_match(const Operation *receive, double handshake);

void node_timeline_arrive(const Operation *send);
void node_timeline_waited(const Operation *operation);
void node_timeline_receive(const Operation *receive);
