/* Working a grid out: race, choose, and sample closer until every crossover is pinned down. */
#pragma once

#include "sim/tools/tune/choose.h"

/* Leaves a choice at every point. */
gboolean refine_grid(TimingGrid *grid, GError **error);

/* The size from which the choice of point `above` replaces that of the point before it. */
gint64 refine_threshold(const TimingGrid *grid, int above);
