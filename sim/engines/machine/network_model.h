/* What the platform's network model does to the latency and the bandwidth of a route. */
#pragma once

#include <glib.h>

/* Whether the functions below know the model. */
gboolean network_model_is_known(void);

/* The multipliers for a message of so many bytes, without its envelope. */
double network_model_latency_factor(gint64 bytes);
double network_model_bandwidth_factor(gint64 bytes);
double network_model_largest_bandwidth_factor(void);
