/* Exact weighted max-min fairness. Flows of one route count as one. Rates are found once for each
 * time at which a flow starts or ends, and only over the contended links that the change reaches.
 */
#pragma once

#include "sim/engines/flow/sharing/sharing.h"

void max_min_open(FlowFinished finished);
void max_min_close(void);

/* The links' demand must include the flow. Schedules EVENT_SOLVE if other rates may change. */
void max_min_start(Flow *flow);

/* Returns how many hops it visited. */
gint64 max_min_solve(void);

/* Gives up every flow, with the bytes that are left of it. */
void max_min_hand_over(void (*take)(Flow *flow, double bytes));
