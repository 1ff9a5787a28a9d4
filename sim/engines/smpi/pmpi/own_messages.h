/* A rank's messages to itself in a timed run: they are local copies and never reach SMPI. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

static inline gboolean is_own_message(const Operation *operation)
{
    return operation->kind != OPERATION_LIBRARY && operation->owner->simulation->payload &&
           operation->peer == operation->owner->rank;
}

/* Copies between two layouts, in no time. */
void own_messages_convert(const SimulatedRank *self, Data to, Data from);

/* The same for the time that a copy of so many `bytes` takes. */
void own_messages_copy(SimulatedRank *self, Data to, Data from, gint64 bytes);

/* Copies, and completes both halves. */
void own_messages_deliver(Operation *send, Operation *receive);

/* Completes an unmatched send if it is eager or buffered, by putting its data aside. */
void own_messages_save(Operation *send);
