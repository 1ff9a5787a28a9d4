#include "sim/tools/tune/forecast.h"

#include <math.h>
#include <string.h>

/* The search moves up through the rank counts, so similar calls are recent ones. */
enum { RECENT = 1024 };

/* A distance of 1 is a doubling of the size, half a doubling of the ranks, or other parameters. */
static const double farthest_precedent = 6;

/* How far, as a logarithm, a stage may come out under its forecast. */
static const struct {
    double unprecedented, least, per_distance;
    double error_per_distance; /* the share of the precedent's own error that may be gone */
} doubts[N_STAGES] = {
    [STAGE_LOGGP] = {INFINITY, 0.05, 0.10, 0.15},
    [STAGE_SMPI] = {0.15, 0.00, 0.015, 0.12},
};

/* A closed form's error can change sign from one rank count to the next, as when a fold appears.
 * Where LogGP only steers, a needless run costs little, so the form is doubted this much more. */
static const double doubt_before_steering = 0.25;

/* A guess for want of a precedent: no pipeline keeps a link busy from its first instant. */
static const double first_jam_over_floor = 0.05;

/* The trials of one algorithm, whatever their parameters, that each stage has timed. */
struct History {
    GPtrArray *timed[N_STAGES];
    GPtrArray *jammed; /* those on SMPI whose floor says more than LogGP did */
};

struct Forecaster {
    Stage deciding;
    double flat_bytes;
    GHashTable *histories;
};

static void history_free(gpointer data)
{
    History *history = data;
    for (int stage = 0; stage < N_STAGES; stage++)
        g_ptr_array_unref(history->timed[stage]);
    g_ptr_array_unref(history->jammed);
    g_free(history);
}

Forecaster *forecaster_new(Stage deciding, double flat_bytes)
{
    Forecaster *forecaster = g_new(Forecaster, 1);
    *forecaster =
        (Forecaster){deciding, MAX(flat_bytes, 1),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, history_free)};
    return forecaster;
}

void forecaster_free(Forecaster *forecaster)
{
    g_hash_table_unref(forecaster->histories);
    g_free(forecaster);
}

void forecaster_enrol(Forecaster *forecaster, TuneTrial *trial)
{
    const Case *call = &trial->call;
    g_autofree char *name = g_strndup(call->algorithm, strcspn(call->algorithm, ":"));
    trial->history = g_hash_table_lookup(forecaster->histories, name);
    if (!trial->history) {
        trial->history = g_new(History, 1);
        for (int stage = 0; stage < N_STAGES; stage++)
            trial->history->timed[stage] = g_ptr_array_new();
        trial->history->jammed = g_ptr_array_new();
        g_hash_table_insert(forecaster->histories, g_steal_pointer(&name), trial->history);
    }
    trial->place[0] = 2 * log2(call->ranks);
    trial->place[1] = log2((double)case_bytes(call) + forecaster->flat_bytes);
    for (int stage = 0; stage < N_STAGES; stage++) {
        guint length = trial->history->timed[stage]->len;
        trial->precedents[stage] = (Precedent){length - MIN(length, RECENT), INFINITY, 0};
    }
}

void forecaster_learn(const TuneTrial *trial)
{
    g_ptr_array_add(trial->history->timed[trial->stage], (gpointer)trial);
    if (trial_is_jammed(trial))
        g_ptr_array_add(trial->history->jammed, (gpointer)trial);
}

static double distance_between(const TuneTrial *one, const TuneTrial *other)
{
    return fabs(one->place[0] - other->place[0]) + fabs(one->place[1] - other->place[1]) +
           (one->call.algorithm != other->call.algorithm);
}

static const Precedent *find_precedent(TuneTrial *trial, Stage stage)
{
    const GPtrArray *timed = trial->history->timed[stage];
    Precedent *precedent = &trial->precedents[stage];
    for (; precedent->scanned < timed->len; precedent->scanned++) {
        const TuneTrial *other = timed->pdata[precedent->scanned];
        double distance = distance_between(trial, other);
        if (distance <= precedent->distance && other->us[stage] > 0 && other->us[stage - 1] > 0) {
            precedent->distance = distance;
            precedent->log_ratio = log(other->us[stage] / other->us[stage - 1]);
        }
    }
    return precedent;
}

/* The most similar jammed call, and how far over its floor it came out. */
static Precedent find_jam(const TuneTrial *trial, gboolean same_parameters)
{
    const GPtrArray *jammed = trial->history->jammed;
    Precedent precedent = {.distance = INFINITY, .log_ratio = first_jam_over_floor};
    for (guint i = jammed->len - MIN(jammed->len, RECENT); i < jammed->len; i++) {
        const TuneTrial *other = jammed->pdata[i];
        double distance = distance_between(trial, other);
        if (distance <= precedent.distance &&
            (!same_parameters || other->call.algorithm == trial->call.algorithm)) {
            precedent.distance = distance;
            precedent.log_ratio = log(other->us[STAGE_SMPI] / other->floor_us);
        }
    }
    return precedent;
}

static double doubt_of(Stage stage, const Precedent *precedent)
{
    if (precedent->distance > farthest_precedent)
        return doubts[stage].unprecedented + MAX(precedent->log_ratio, 0);
    return doubts[stage].least +
           precedent->distance * (doubts[stage].per_distance +
                                  doubts[stage].error_per_distance * fabs(precedent->log_ratio));
}

static Forecast forecast_above_floor(const TuneTrial *trial, double expected, double doubt)
{
    return (Forecast){fmax(expected, trial->floor_us),
                      fmax(expected * exp(-doubt), trial->floor_us)};
}

double forecaster_extrapolate_jam(const TuneTrial *trial)
{
    Precedent precedent = find_jam(trial, TRUE);
    return precedent.distance <= farthest_precedent ? trial->floor_us * exp(precedent.log_ratio)
                                                    : NAN;
}

Forecast forecaster_predict(const Forecaster *forecaster, TuneTrial *trial)
{
    if (trial->settled)
        return (Forecast){trial->time_us, trial->time_us};
    if (trial_is_jammed(trial)) {
        Precedent jam = find_jam(trial, FALSE);
        return forecast_above_floor(trial, trial->floor_us * exp(jam.log_ratio),
                                    doubt_of(STAGE_SMPI, &jam));
    }
    Stage known = trial->stage;
    while (known > STAGE_FORMULA && isnan(trial->us[known]))
        known--;
    if (isnan(trial->us[known]))
        return (Forecast){INFINITY, 0};

    double log_ratio = 0, doubt = 0;
    for (Stage stage = known + 1; stage <= forecaster->deciding; stage++) {
        const Precedent *precedent = find_precedent(trial, stage);
        log_ratio += precedent->log_ratio;
        doubt +=
            doubt_of(stage, precedent) + (stage < forecaster->deciding ? doubt_before_steering : 0);
    }
    return forecast_above_floor(trial, trial->us[known] * exp(log_ratio), doubt);
}

double forecaster_messages(const TuneTrial *trial)
{
    const GPtrArray *timed = trial->history->timed[STAGE_LOGGP];
    for (guint i = timed->len; i > 0 && timed->len - i < RECENT; i--) {
        const TuneTrial *other = timed->pdata[i - 1];
        double growth = (double)trial->call.ranks / other->call.ranks;
        /* No algorithm grows faster than the pairs of ranks; a doubling leaves room for a fold. */
        if (other->call.algorithm == trial->call.algorithm && growth >= 1 &&
            other->call.count >= trial->call.count)
            return 2 * other->messages * growth * growth;
    }
    return INFINITY;
}
