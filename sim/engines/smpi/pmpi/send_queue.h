/* A network card sends a rank's eager messages one after another. SMPI starts them all at once and
 * shares the link, so the first segment of a pipeline arrives no sooner than the last. With the
 * queue on, an eager send waits until the rank's earlier ones have left. */
#pragma once

#include "sim/engines/smpi/pmpi/simulation.h"

/* Messages below `eager_limit` queue. Until this is called, none does. */
void send_queue_enable(gint64 eager_limit);

/* Call these before and after SMPI's send. */
void send_queue_enter(SimulatedRank *self, int peer, gint64 bytes);
void send_queue_leave(SimulatedRank *self, int peer, gint64 bytes);
