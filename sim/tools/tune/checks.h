/* Holding finished rules against what the search left out: SMPI, and partial nodes. */
#pragma once

#include "sim/tools/tune/choose.h"

/* Times a few of the cheap rules and their rivals on `reference`, and adds to `results` an object
 * for each: the call, "time_us", "rival", "rival_us", "smpi_us", "smpi_rival_us" and "agrees". */
gboolean checks_on_smpi(const GArray *stretches, Pool *reference, Work *work, JsonArray *results,
                        GError **error);

/* Times each cheap rule and its rival with a last node that is half full, and adds to `results` an
 * object for each: the call, "time_us", "rival" and "rival_us". */
gboolean checks_on_partial_nodes(const GArray *stretches, JsonArray *results, GError **error);
