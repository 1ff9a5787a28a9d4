/* Pairs sends with receives in MPI's order.
 *
 * SMPI keeps small and large messages in separate queues, so that one may overtake the other, and
 * knows nothing of a timed rank's messages to itself. So it is left no choice: both halves of a
 * pair reach it with a wire tag that nothing else on the way to that rank has. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

/* Returns the other half, with a reference, or else queues `operation`. Sets the wire tag and, at a
 * match, the receive's status. */
Operation *matching_post(Operation *operation);

/* The oldest message that such a receive would take, or NULL. `source` is a world rank. */
Operation *matching_peek(SimulatedRank *self, const Communicator *communicator, int source,
                         int tag);

/* Takes a receive out of its queue; FALSE if it has been matched. */
gboolean matching_withdraw(Operation *receive);

/* SMPI is done with the receive, so its wire tag is free again. */
void matching_release(const Operation *receive);

/* No message has this one. */
enum { WIRE_TAG_UNUSED = 0 };
