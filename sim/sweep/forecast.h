/* What a command's cases will take together, known before the first one runs. */
#pragma once

#include "sim/case/workload.h"
#include "sim/sweep/pool.h"

typedef struct {
    const Pool *pool;
    gint64 memory_limit;
    double seconds; /* of CPU time */
} Forecast;

Forecast forecast_new(const Pool *pool);

/* Refuses a case that will not fit in memory. */
gboolean forecast_add(Forecast *forecast, const Case *call, Workload workload, GError **error);

/* Says how long the work may take, if that is minutes or more, and nothing was said before. */
void forecast_announce(const Forecast *forecast);
