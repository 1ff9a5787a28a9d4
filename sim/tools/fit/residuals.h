/* Holds a fitted model against SMPI, on collectives and sizes that the fit has not seen. */
#pragma once

#include "sim/sweep/pool.h"

/* Appends a row for each case to `residuals`. The cases use up to `ranks` of the `smpi` pool.
 * Unless `thorough`, they are only those that show contention. */
gboolean residuals_measure(Pool *smpi, JsonObject *model, int ranks, int ppn, gboolean thorough,
                           JsonArray *residuals, GError **error);

/* Appends to `warnings` what the rows say of contention and of other disagreement. */
void residuals_judge(JsonArray *residuals, JsonArray *warnings);
