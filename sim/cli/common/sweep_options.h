/* The options that span a sweep: ranks, sizes or counts, and the type. */
#pragma once

#include "models/support/units.h"
#include "sim/case/case.h"

enum { SWEEP_MAX_CASES = 200000 };

typedef struct {
    char *ranks, *size, *count, *type;
    gboolean takes_types; /* set before sweep_options_add() if --type is a list */
} SweepOptions;

void sweep_options_add(SweepOptions *options, GOptionContext *context);

/* --ranks, as gint64. */
GArray *sweep_options_ranks(const SweepOptions *options, ListSteps steps, GError **error);

/* --type: one type, double by default. */
gboolean sweep_options_type(const SweepOptions *options, CaseType *type, GError **error);

/* --count, or --size rounded up to elements of `type`, as gint64. Notes what was rounded or not
 * reached. `ends_only` keeps ranges unexpanded. */
GArray *sweep_options_counts(const SweepOptions *options, CaseType type, gboolean ends_only,
                             GError **error);

/* A Case without an algorithm for every rank count and then every count. */
GArray *sweep_options_cases(const SweepOptions *options, CollCollective collective, GError **error);

/* The same at `ranks` (gint64), in place of --ranks. */
GArray *sweep_options_cases_at(const SweepOptions *options, CollCollective collective,
                               const GArray *ranks, GError **error);

/* units_parse_list(), with the option's name before an error. */
GArray *sweep_parse_list(const char *option, const char *text, ListSteps steps, gint64 min,
                         gint64 max, GError **error);

/* Fails above SWEEP_MAX_CASES. */
gboolean sweep_check_size(gint64 cases, GError **error);
