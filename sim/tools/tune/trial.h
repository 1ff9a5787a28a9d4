/* One call that the tuner wants the time of, and what it has found out. */
#pragma once

#include <math.h>

#include "models/calibration/residual_model.h"
#include "sim/worker/jobs.h"

enum { N_PERTURBED = 4 };

/* The most messages of a run that only informs, and decides no rule. */
enum { CHEAP_RUN_MESSAGES = 20000 };

typedef struct {
    Case call;
    double formula_us; /* by its closed form; 0 if it has none */
    double messages;   /* an upper estimate, until a simulation has counted them */
    double least_us;   /* it is known to take no less */
    gboolean queued;

    /* Interned: its algorithm without any segment size. Such calls put the same bytes on a link. */
    const char *traffic;
    double busiest_link_us; /* for those bytes alone, as a simulation has shown; else 0 */

    gboolean settled;   /* `time_us` stands */
    gboolean confirmed; /* simulated or measured, rather than estimated */
    double time_us;     /* infinite if the function declined the call, or failed */
    Spread spread;
    const char *engine;
    const char *failure; /* interned: why the engine gave no time; or NULL */

    /* Measurements scale all its times by the exponential of the mean. All zero without any. */
    Residual residual;
    gboolean measured;   /* `time_us` is that of the real machine */
    double simulated_us; /* before that scaling; 0 if it was not simulated */

    gboolean perturbed; /* it has run on the perturbed machines */
    double perturbed_us[N_PERTURBED];
} TuneTrial;

static inline gboolean trial_has_time(const TuneTrial *trial)
{
    return trial && trial->settled && isfinite(trial->time_us);
}

static inline double trial_correction(const TuneTrial *trial)
{
    return exp(trial->residual.mean);
}

/* A call may take no time at all, as on a single rank. */
#define LEAST_TIME_US 1e-6

static inline double time_ratio(double one_us, double other_us)
{
    return MAX(one_us, LEAST_TIME_US) / MAX(other_us, LEAST_TIME_US);
}
