/* From times to choices: the fewest rules that stay near the best and never lose to the default. */
#pragma once

#include "sim/tools/tune/grid.h"

/* One rule: a candidate over neighbouring points of neighbouring grids. */
typedef struct {
    int candidate;
    TimingGrid *const *grids; /* of its row */
    int n_grids;
    int first, last;  /* points */
    gint64 min_count; /* see thresholds_find() */
} Stretch;

/* The rules for grids that have been raced, row by row, as Stretch. Each is timed at all of its
 * points, on the perturbed machines too. */
GArray *choose_rules(const GPtrArray *grids, GError **error);

/* What the chosen candidate must hold its own against: the library's default, or else the fastest
 * of the others. NULL if there is none. */
TuneTrial *choose_rival(const TimingGrid *grid, int at);
