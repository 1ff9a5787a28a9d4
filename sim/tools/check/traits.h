/* With which values of each dimension a finding occurs: "ranks 3", "type int", "count 4 to 7". */
#pragma once

#include "sim/tools/check/report.h"

/* Those that were judged and never had a finding of this kind. */
GStrv traits_spared(const Verdict *verdict, FindingKind kind, const ReportContext *context);

/* Describes the first trial within the limits that has this kind and one of `spared`; else NULL. */
char *traits_find_spread(const Verdict *verdict, FindingKind kind, const ReportContext *context,
                         GStrv spared, gint64 most_ranks, gint64 most_count);
