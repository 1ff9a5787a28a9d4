/* What a message costs by its size, after SimGrid's settings and the platform's node. */
#pragma once

#include "sim/engines/timed/network.h"

/* Fails for a network model of SimGrid's that is not one of flows. */
gboolean costs_prepare(GError **error);

MessageCost costs_by_size(gboolean within_node, gint64 bytes);

/* On the latency of a message with no data. */
double costs_handshake_factor(gboolean within_node);

/* The largest message to oneself that need not wait for its receive. */
gint64 costs_largest_own_eager(void);
