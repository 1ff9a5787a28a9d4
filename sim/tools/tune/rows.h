/* Writing finished sheets into the table. */
#pragma once

#include "sim/tools/tune/merge.h"

void rows_add(Table *table, const Group *group);

/* Every time that the sheet knows. */
void rows_add_timings(Table *table, const Sheet *sheet);

/* Whether the rules of a row are known to run at all of these rank counts. */
gboolean rows_can_serve(const Group *group, int min_ranks, int max_ranks);
