/* What an MPI library loses with the choices that it makes today. */
#pragma once

#include "models/library/facts/library.h"
#include "sim/sweep/timing.h"

typedef struct {
    LibraryJob job;
    Hazards assumed; /* algorithms with no other hazards may count as the best */
    gboolean exhaustive;
    Pool *deciding;
    Pool *steering; /* picks the variants that `deciding` times; NULL to time them all */
} Audit;

/* Where the choice changes between two neighbouring rank counts. */
typedef struct {
    int ranks; /* the larger of the two; 0 if there is no such change */
    const char *algorithm_before, *algorithm;
    double time_before_us, time_us;
} Cliff;

typedef struct {
    Case call;        /* with the algorithm that runs; NULL if none does that collsim has */
    const char *note; /* interned: why there is no time; else NULL */
    gboolean failed;  /* the simulation did */
    double time_us, mean_time_us;
    Spread spread;
    const char *best_algorithm;
    double best_time_us, best_mean_time_us;
    Spread best_spread;
    Cliff cliff; /* the steepest since the rank count before this one in the audit */
} AuditCell;

/* Appends to `cells` an AuditCell for each of `counts` (gint64, rising) at the collective, type and
 * rank count of `row`. */
gboolean audit_row(const Audit *audit, Case row, const GArray *counts, GArray *cells,
                   GError **error);

/* Finds for each of `cells` the steepest cliff above `from_ranks`, up to its own rank count. */
gboolean audit_cliffs(const Audit *audit, int from_ranks, AuditCell *cells, guint n_cells,
                      GError **error);

/* The longer of its two times over the shorter. */
double cliff_ratio(const Cliff *cliff);
