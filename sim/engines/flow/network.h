/* The network of a SimGrid platform: each message is a flow over its route. */
#pragma once

#include "sim/engines/timed/network.h"

/* Its runs need no `model`: it is the platform that machine_prepare() loaded. */
extern const Network flow_network;

/* Whether the last run met a degraded host or link. */
gboolean flow_network_met_degradation(void);
