/* A simulated time is nearly a sum of the costs along its critical path. So the flow engine need
 * only say how each time responds to each cost, and a few rounds of that reach the best values. */
#include "sim/tools/calibrate/search.h"

#include <math.h>

#include "models/calibration/posterior.h"
#include "sim/tools/calibrate/trial.h"

enum { ROUNDS = 3, STEPS_A_ROUND = 2, HALVINGS = 2, MAX_CANDIDATES = 5 };

/* A cost rises by this factor to show its part in a time. */
static const double NUDGE = 1.3;

/* Another setting must lower the loss by this much, or the timings say nothing about it. */
static const double LEAST_GAIN = 2;

/* The values in use in libraries and launchers. Each list ends with -1. */
static const struct {
    Uses needs;
    gint64 values[MAX_CANDIDATES + 1];
} CANDIDATES[N_FIT_SETTINGS] = {
    [SETTING_SOCKET_CHUNK] = {USES_NODE, {0, 1, -1}},
    [SETTING_BLOCKING_EAGER_LIMIT] = {0, {0, 256 << 10, -1}},
    [SETTING_INTRA_EAGER_LIMIT] = {USES_NODE, {4 << 10, 8 << 10, 32 << 10, -1}},
    [SETTING_EAGER_LIMIT] = {USES_NETWORK, {4 << 10, 8 << 10, 16 << 10, 64 << 10, -1}},
    [SETTING_SERIAL_EXCHANGE] = {USES_NETWORK, {0, 1, 1 << 20, -1}},
};

typedef struct {
    const Prior *prior;
    const GArray *cases; /* of MeasuredCase */
    PoolOptions workers;
    CallResponse *calls; /* at `estimate` */
    const Posterior *posterior;
    Estimate estimate;
} Search;

/* The time of each case. Those that lack what is `needed` keep the time that they have. */
static double *simulate(const Search *search, const Estimate *estimate, Uses needed, GError **error)
{
    const MeasuredCase *all = (const MeasuredCase *)search->cases->data;
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < search->cases->len; i++)
        if ((call_uses(&all[i].call) & needed) == needed)
            g_array_append_val(cases, all[i].call);
    Platform platform = prior_platform(search->prior, estimate);
    g_autoptr(GArray) found = trial_times(&platform, cases, &search->workers, error);
    double *times = found ? g_new(double, search->cases->len) : NULL;
    for (guint i = 0, next = 0; times && i < search->cases->len; i++)
        times[i] = (call_uses(&all[i].call) & needed) == needed
                       ? g_array_index(found, double, next++)
                       : search->calls[i].simulated;
    return times;
}

/* Exchanges `times` with those of the calls. */
static void swap_times(Search *search, double *times)
{
    for (guint i = 0; i < search->cases->len; i++) {
        double time = search->calls[i].simulated;
        search->calls[i].simulated = times[i];
        times[i] = time;
    }
}

static gboolean find_response(Search *search, FitQuantity quantity, GError **error)
{
    Estimate near = search->estimate;
    double *value = &near.values.of[quantity], nudge = NUDGE;
    if (fit_quantities[quantity].unit == FIT_RATIO && *value < NUDGE)
        nudge = 1 / NUDGE;
    *value *= fit_cost(quantity, nudge);
    g_autofree double *times = simulate(search, &near, fit_quantities[quantity].needs, error);
    for (guint i = 0; times && i < search->cases->len; i++) {
        double ratio = search->calls[i].simulated > 0 ? times[i] / search->calls[i].simulated : 1;
        search->calls[i].elasticity.of[quantity] = fit_quantities[quantity].unit < FIT_SIZE
                                                       ? (ratio - 1) / (nudge - 1)
                                                       : log(ratio) / log(nudge);
    }
    return times != NULL;
}

/* Goes where the responses point, or part of the way, if the simulation bears them out. */
static gboolean take_step(Search *search, GError **error)
{
    double loss = posterior_loss(search->posterior, &search->estimate);
    Estimate next = search->estimate;
    posterior_improve(search->posterior, &next);
    for (int halving = 0; halving <= HALVINGS; halving++) {
        g_autofree double *times = simulate(search, &next, 0, error);
        if (!times)
            return FALSE;
        swap_times(search, times);
        if (posterior_loss(search->posterior, &next) < loss) {
            search->estimate = next;
            break;
        }
        swap_times(search, times);
        for (FitQuantity q = 0; q < N_FIT_QUANTITIES; q++)
            if (search->prior->roles[q] == ROLE_FREE)
                next.values.of[q] = sqrt(next.values.of[q] * search->estimate.values.of[q]);
    }
    return TRUE;
}

/* The loss that new values should reach with these settings. */
static double prospect(const Search *search, Estimate estimate)
{
    return posterior_improve(search->posterior, &estimate);
}

static gboolean choose_setting(Search *search, FitSetting setting, GError **error)
{
    gint64 present = search->estimate.settings[setting];
    double least = prospect(search, search->estimate) - LEAST_GAIN;
    for (const gint64 *value = CANDIDATES[setting].values; *value >= 0; value++) {
        if (*value == present)
            continue;
        Estimate other = search->estimate;
        other.settings[setting] = *value;
        g_autofree double *times = simulate(search, &other, CANDIDATES[setting].needs, error);
        if (!times)
            return FALSE;
        swap_times(search, times);
        double loss = prospect(search, other);
        if (loss < least) {
            least = loss;
            search->estimate = other;
        } else {
            swap_times(search, times);
        }
    }
    return TRUE;
}

static gboolean run_round(Search *search, gboolean is_last, GError **error)
{
    for (FitQuantity q = 0; q < N_FIT_QUANTITIES; q++)
        if (search->prior->roles[q] == ROLE_FREE && !find_response(search, q, error))
            return FALSE;
    for (int step = 0; step < STEPS_A_ROUND; step++)
        if (!take_step(search, error))
            return FALSE;
    for (FitSetting setting = 0; !is_last && setting < N_FIT_SETTINGS; setting++)
        if (search->prior->is_open[setting] && !choose_setting(search, setting, error))
            return FALSE;
    return TRUE;
}

gboolean calibration_search(const Prior *prior, const Measurements *measurements,
                            const CallSample *sample, const PoolOptions *workers,
                            Calibration *calibration, GError **error)
{
    guint n = sample->fitted->len;
    g_autofree CallResponse *calls = g_new0(CallResponse, n);
    for (guint i = 0; i < n; i++) {
        calls[i].measured = g_array_index(sample->fitted, MeasuredCase, i).measured->seconds;
        calls[i].weight = g_array_index(sample->weights, double, i);
    }
    g_autoptr(Posterior) posterior = posterior_new(prior, measurements, calls, n);
    /* Nobody will ask for these times again, so they are not cached. */
    Search search = {prior, sample->fitted, {.jobs = workers->jobs},
                     calls, posterior,      prior->centre};
    if (n > 0) {
        g_autofree double *times = simulate(&search, &search.estimate, 0, error);
        if (!times)
            return FALSE;
        swap_times(&search, times);
    }
    for (int round = 1; round <= ROUNDS; round++) {
        if (n == 0)
            posterior_improve(posterior, &search.estimate);
        else if (!run_round(&search, round == ROUNDS, error))
            return FALSE;
    }
    *calibration = (Calibration){search.estimate, posterior_doubt(posterior, &search.estimate)};
    return TRUE;
}
