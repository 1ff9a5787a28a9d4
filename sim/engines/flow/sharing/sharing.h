/* Flows over shared links, in simulated time. */
#pragma once

#include "models/platform/conditions.h"
#include "sim/engines/flow/sharing/links.h"

enum { EVENT_SOLVE = FIRST_NETWORK_EVENT, EVENT_ROUTE_ALARM, EVENT_LINK_ALARM, FIRST_FLOW_EVENT };

/* Gets a flow whose last byte has passed all links by `time`, which may lie ahead. */
typedef void (*FlowFinished)(Flow *flow, Ticks time);

/* Events must be open. */
void sharing_open(SharingMethod method, FlowFinished finished);
void sharing_close(void);

/* Starts a flow now. */
void sharing_start(Flow *flow);

/* Whether any of the run was shared link by link. */
gboolean sharing_was_approximate(void);
