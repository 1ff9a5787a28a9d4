/* What `audit --profile` prints. */
#pragma once

#include "sim/tools/audit/savings.h"

/* A row for each Saving, the largest first and with the members of `common`, and then the totals.
 * The table format shows the first `top`. `table` may be NULL. */
gboolean savings_view_print(const GArray *savings, const Audit *audit, const Table *table,
                            JsonObject *common, int top, GError **error);
