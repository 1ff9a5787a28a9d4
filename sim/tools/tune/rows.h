/* Writing chosen rules and their evidence into the table. */
#pragma once

#include "sim/tools/tune/choose.h"

/* The point whose times a rule records: one that was measured, else one that was not confirmed,
 * else one in the middle. Returns its index, and sets `grid`; -1 if the rule has no time. */
int rows_evidence(const Stretch *stretch, const TimingGrid **grid);

/* Adds a rule for each Stretch, after timing its runner-up. */
gboolean rows_add(Table *table, const GArray *stretches, GError **error);

/* Every time that the grid knows. */
void rows_add_timings(Table *table, const TimingGrid *grid);
