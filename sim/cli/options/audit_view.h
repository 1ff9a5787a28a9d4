/* What `audit` prints of a sweep. */
#pragma once

#include "sim/tools/audit/report.h"

/* `rows` are the audit_rows() of `cells`. The table format shows the `top` losses and cliffs. */
gboolean audit_view_print(const Audit *audit, const GArray *cells, JsonArray *rows,
                          gboolean shows_ppn, int top, GError **error);
