/* The routes between the machine's hosts. SimGrid is asked once for each pair. */
#pragma once

#include "sim/engines/flow/sharing/links.h"

/* Hosts are numbered as for machine_host(). */
FlowRoute *routes_find(int from, int to);

/* The route that a message takes now: that one or, under adaptive routing, a less loaded detour. */
FlowRoute *routes_choose(int from, int to);

/* Call between runs. */
void routes_reset(void);
