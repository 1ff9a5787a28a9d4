/* An audit's cells as rows of output. */
#pragma once

#include "sim/tools/audit/audit.h"

/* A row for each AuditCell, with `common`'s members added to it. */
JsonArray *audit_rows(const GArray *cells, const Setup *setup, JsonObject *common);

/* The first `limit` of those `rows` whose number under `key` is at least `least`, largest first. */
JsonArray *audit_top_rows(JsonArray *rows, const char *key, double least, guint limit);

/* The geometric mean of the cells' losses. */
double audit_mean_loss(const GArray *cells);
