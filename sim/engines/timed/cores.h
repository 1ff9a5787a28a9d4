/* A rank's core does one copy or reduction at a time, and a node's cores share its memory. */
#pragma once

#include "sim/engines/timed/hosts.h"

/* Needs `hosts.by_node`. */
void cores_open(int ranks);
void cores_close(void);

/* The running rank asks at `time` for work that takes `per_byte` seconds a byte on an idle host.
 * Suspends it until that is done, and returns the time. */
Ticks cores_work(Ticks time, gint64 bytes, double per_byte);

/* The receiver's core copies a message that is ready at `time`, which has then arrived. */
void cores_copy_message(TimedRequest *send, const MessageCost *cost, Ticks time);
