/* Exact weighted max-min fairness. Flows of one route count as one. Rates are found once for each
 * time at which a flow starts or ends, and only over the contended links that the change reaches.
 */
#pragma once

#include "sim/engines/flow/sharing/sharing.h"

void max_min_open(FlowFinished finished);
void max_min_close(void);

/* The links' demand must include the flow. Schedules EVENT_SOLVE if other rates may change. */
void max_min_start(Flow *flow);
void max_min_solve(void);

/* The work so far, in hops. */
guint64 max_min_visits(void);

/* Gives up every flow, with the bytes that are left of it. */
void max_min_hand_over(void (*take)(Flow *flow, double bytes));
