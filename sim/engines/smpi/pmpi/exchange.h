/* Two ranks that send each other large messages at once may have to take turns: on one connection,
 * the reply that lets the second message start waits behind the data of the first. SMPI's links
 * carry both at once, so the ranks are held back until the time at which their turn would end. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

/* Messages of `bytes` or more take turns. Until this is called, none does. */
void exchange_enable(gint64 bytes);

/* When a message between hosts may start, which is ready now and takes `seconds` by itself. The
 * node model needs no more than this. */
double exchange_turn(const SimulatedRank *sender, int peer, gint64 bytes, double seconds);

/* Call at each match. */
void exchange_take_turn(Operation *send, Operation *receive);

/* Call when SMPI has completed either half. */
void exchange_await_turn(const Operation *operation);
