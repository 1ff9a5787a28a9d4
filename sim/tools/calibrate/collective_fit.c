/* Gauss-Newton steps on the loggp engine, which is quick. The last step takes its times from SMPI,
 * and so fits the topology that a user will simulate. */
#include "sim/tools/calibrate/collective_fit.h"

#include <math.h>

#include "sim/tools/calibrate/slopes.h"

enum { LOGGP_STEPS = 2, ASSUMED_CACHE_BYTES = 16 << 20 };

/* Another threshold must lower the error by this much, or the timings say nothing about it. */
static const double LEAST_GAIN = 0.003;

/* The first of each is kept unless another is better. */
static const gint64 EAGER_LIMITS[] = {16 << 10, 4 << 10, 64 << 10};
static const gint64 SERIAL_EXCHANGES[] = {PLATFORM_NEVER, 0, 1 << 20};

typedef struct {
    Platform platform;
    Costs costs;
    double error;
} PlatformFit;

static gboolean step_on_loggp(const CostProblem *problem, PlatformFit *candidate, GError **error)
{
    if (!slopes_find(problem, &candidate->platform, &candidate->costs, error))
        return FALSE;
    candidate->error = costs_improve(&candidate->costs, problem->cases, problem->sample->len);
    return TRUE;
}

static gboolean step_on_smpi(const CostProblem *problem, PlatformFit *candidate, GError **error)
{
    Platform platform = candidate->platform;
    if (!slopes_find(problem, &platform, &candidate->costs, error))
        return FALSE;
    costs_apply(&candidate->costs, problem->given, &platform);
    g_autoptr(GArray) times =
        collective_fit_times(problem->sample, &platform, problem->workers, error);
    if (!times)
        return FALSE;
    for (guint i = 0; i < times->len; i++)
        problem->cases[i].simulated = g_array_index(times, double, i);
    candidate->error = costs_improve(&candidate->costs, problem->cases, problem->sample->len);
    return TRUE;
}

/* Takes one step with each value of a threshold, and keeps the best. */
static gboolean choose_threshold(const CostProblem *problem, Figure figure, PlatformFit *candidate,
                                 GError **error)
{
    gboolean is_eager_limit = figure == FIGURE_EAGER_LIMIT;
    const PlatformFit start = *candidate;
    for (guint i = 0; !problem->given->stated[figure] && i < G_N_ELEMENTS(EAGER_LIMITS); i++) {
        PlatformFit other = start;
        if (is_eager_limit)
            other.platform.eager_limit = EAGER_LIMITS[i];
        else
            other.platform.serial_exchange = MAX(SERIAL_EXCHANGES[i], start.platform.eager_limit);
        /* Taking turns changes few slopes, so those of the first value serve for the others. */
        if (!(is_eager_limit || i == 0 ? slopes_find : slopes_simulate)(problem, &other.platform,
                                                                        &other.costs, error))
            return FALSE;
        other.error = costs_improve(&other.costs, problem->cases, problem->sample->len) +
                      (i > 0 ? LEAST_GAIN : 0);
        if (i == 0 || other.error < candidate->error)
            *candidate = other;
    }
    return TRUE;
}

gboolean collective_fit(const GArray *sample, const Figures *given, Transport transport,
                        const PoolOptions *workers, Platform *platform, GError **error)
{
    g_autofree CostCase *cases = g_new0(CostCase, sample->len);
    for (guint i = 0; i < sample->len; i++)
        cases[i].measured = g_array_index(sample, MeasuredCase, i).measured->seconds;
    CostProblem problem = {sample, given, workers, cases};
    PlatformFit best = {*platform, costs_guess(given), INFINITY};
    best.platform.eager_limit = EAGER_LIMITS[0];
    best.platform.memory.cache_bytes = ASSUMED_CACHE_BYTES;
    best.platform.cross_traffic = transport == TRANSPORT_TCP;
    figures_apply(given, &best.platform);

    for (int step = 0; step < LOGGP_STEPS; step++)
        if (!step_on_loggp(&problem, &best, error))
            return FALSE;
    if (!choose_threshold(&problem, FIGURE_EAGER_LIMIT, &best, error) ||
        !choose_threshold(&problem, FIGURE_SERIAL_EXCHANGE, &best, error) ||
        !step_on_smpi(&problem, &best, error))
        return FALSE;
    *platform = best.platform;
    costs_apply(&best.costs, given, platform);
    return TRUE;
}
