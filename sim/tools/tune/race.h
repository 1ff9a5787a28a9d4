/* Finding the fastest candidate at each point of a grid, without timing those that cannot win. */
#pragma once

#include "sim/tools/tune/grid.h"

/* Sets each point's winner. Fails if no candidate runs at all, or all failed somewhere. */
gboolean race_run(TimingGrid *grid, GError **error);

/* Queues an unsettled trial at the point, or estimates it if the limits forbid that. A dear one is
 * abandoned soon after it has taken `useful_us`, unless that is 0. */
void race_enter(const TimingGrid *grid, const Point *point, TuneTrial *trial, double useful_us);

/* Of the other algorithms than that of `chosen`, the fastest candidate with a time; or if `open`,
 * also among those that only have a guess and are cheap to time. -1 if there is none. */
int race_runner_up(const TimingGrid *grid, int at, int chosen, gboolean open);
