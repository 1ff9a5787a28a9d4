#include "sim/sweep/forecast.h"

#include <math.h>

#include "models/support/error.h"
#include "sim/support/note.h"

enum { MINUTE = 60, HOUR = 3600, SECONDS_WORTH_A_NOTE = 3 * MINUTE };

Forecast forecast_new(const Pool *pool)
{
    return (Forecast){pool, pool_memory_limit(pool), 0};
}

static const char *lighter_engine(const Setup *setup)
{
    if (setup->engine == ENGINE_SMPI)
        return setup->is_untimed ? "; --engine symbolic needs far less"
                                 : "; --engine flow needs far less";
    return setup->engine == ENGINE_FLOW ? "; --engine loggp needs less, but sees no contention"
                                        : "";
}

gboolean forecast_add(Forecast *forecast, const Case *call, Workload workload, GError **error)
{
    forecast->seconds += workload.seconds;
    if (workload.memory <= forecast->memory_limit)
        return TRUE;
    g_autofree char *needed = g_format_size(workload.memory);
    g_autofree char *spare = g_format_size(forecast->memory_limit);
    return fail_input(error, "%s on %d ranks needs about %s of memory, and %s is available%s",
                      call->algorithm, call->ranks, needed, spare,
                      lighter_engine(pool_setup(forecast->pool)));
}

void forecast_announce(const Forecast *forecast)
{
    static gboolean announced;
    if (announced || forecast->seconds < SECONDS_WORTH_A_NOTE)
        return;
    announced = TRUE;
    const Setup *setup = pool_setup(forecast->pool);
    gboolean is_hours = forecast->seconds > 2 * HOUR;
    note("note: this may take about %.0f %s of CPU time%s",
         ceil(forecast->seconds / (is_hours ? HOUR : MINUTE)), is_hours ? "hours" : "minutes",
         setup->engine == ENGINE_SMPI ? lighter_engine(setup) : "");
}
