/* Messages on a platform with a node, step by step as in docs/node.md. They never reach SMPI:
 * between nodes they are flows from card to card, and within one they are work for a core.
 *
 * An operation `is_ready` once only its owner's part is left, which node_messages_finish() does. */
#pragma once

#include "sim/engines/smpi/pmpi/own_messages.h"

static inline gboolean is_node_message(const Operation *operation)
{
    return operation->owner->simulation->has_node && operation->kind != OPERATION_LIBRARY &&
           !is_own_message(operation);
}

/* Spends the overhead, and matches. Both return an MPI error code. */
int node_messages_send(Operation *send, gboolean blocks);

/* `send` is what matching_post() gave for it. */
int node_messages_receive(Operation *receive, Operation *send);

/* Waits until one of these incomplete operations is ready, and returns the index of the earliest.
 * Passes over NULL and all but node messages; MPI_UNDEFINED if that leaves none. */
int node_messages_await_any(Operation *const *operations, int count);

void node_messages_finish(Operation *operation);
