/* Finding the fastest candidate at each point of a grid with few simulations. */
#pragma once

#include "sim/tools/tune/grid.h"

/* Times candidates, the most promising first, until no other could win at any point. A search that
 * is not guided times them all. Points where nothing can run are dropped. */
gboolean race_run(TimingGrid *grid, GError **error);

/* The best rival of the chosen candidate, by forecast; or -1. Its own variants, and what is only
 * the same schedule by another name, come last. */
int race_runner_up(const TimingGrid *grid, const Point *point);
