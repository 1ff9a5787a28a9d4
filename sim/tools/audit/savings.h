/* What tuning would save an application: its calls today, under a rules file, under the preload
 * library, and under a given table. */
#pragma once

#include "sim/case/formula.h"
#include "sim/profile/cells.h"
#include "sim/tools/audit/audit.h"

typedef enum { WAY_TODAY, WAY_RULES, WAY_PRELOAD, WAY_TABLE, N_WAYS } Way;

typedef struct {
    ProfileCell cell;
    const char *note;   /* interned: why the cell has no times; else NULL */
    gboolean failed;    /* a simulation did */
    gboolean estimated; /* a time was too dear to simulate, and is a closed form's */
    const char *algorithm[N_WAYS];
    double time_us[N_WAYS]; /* of one call */
} Saving;

/* A Saving for each of the merged ProfileCells. Without a table, WAY_TABLE is today's. The closed
 * forms guide the search. */
GArray *savings_find(const Audit *audit, const ClosedForms *forms, const Table *table,
                     const GArray *cells, GError **error);
