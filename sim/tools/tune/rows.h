/* Writing finished grids into the table. */
#pragma once

#include "sim/tools/tune/merge.h"

void rows_add(Table *table, const Group *group);

/* Every time that the grid knows. */
void rows_add_timings(Table *table, const TimingGrid *grid);

/* Whether the rules of a row are known to run at all of these rank counts. */
gboolean rows_can_serve(const Group *group, int min_ranks, int max_ranks);
