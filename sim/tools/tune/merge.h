/* Grouping neighbouring spans whose rules are as good as each other's into one row. */
#pragma once

#include "sim/tools/tune/grid.h"

typedef struct {
    const TimingGrid *grid; /* whose rules serve the row */
    int min_ranks, max_ranks;
} Group;

/* A Group for each row. A power of two always has its own. */
GArray *merge_grids(const GPtrArray *grids, GError **error);
