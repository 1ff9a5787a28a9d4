#include "sim/tools/tune/corrections.h"

#include <gsl/gsl_statistics_double.h>

#include "models/calibration/residual_model.h"
#include "models/support/error.h"
#include "models/support/units.h"
#include "sim/case/measured_call.h"
#include "sim/support/note.h"
#include "sim/sweep/timing.h"
#include "sim/tools/tune/evaluator.h"

/* A dearer call is not simulated, so its time corrects no other. */
static const double most_messages = 1e7;

/* A calibrated platform's median error is less than this on every run of docs/validation.md. */
static const double most_factor = 2;

typedef struct {
    Case call; /* its algorithm is what ran */
    gboolean by_default;
    GArray *repeats;     /* of double */
    double measured_us;  /* their median */
    double simulated_us; /* 0 if it was not simulated */
    gboolean affordable;
} MeasuredTime;

typedef struct {
    GPtrArray *times; /* of MeasuredTime */
    ResidualModel *model;
    const MeasuredCall *first;
    TimingMethod method;
    gboolean has_default;
} CollectiveTimes;

struct Corrections {
    const Library *library;
    const char *engine;
    CollectiveTimes of[COLL_N_COLLECTIVES];
    GHashTable *by_call; /* from key_of() to its MeasuredTime */
};

static void measured_time_free(gpointer data)
{
    g_array_unref(((MeasuredTime *)data)->repeats);
    g_free(data);
}

void corrections_free(Corrections *corrections)
{
    for (int i = 0; i < COLL_N_COLLECTIVES; i++) {
        g_ptr_array_unref(corrections->of[i].times);
        residual_model_free(corrections->of[i].model);
    }
    g_hash_table_unref(corrections->by_call);
    g_free(corrections);
}

/* Only a reduction's time depends on how its bytes are cut into elements. */
static char *key_of(const Case *call, const char *algorithm, gboolean by_default)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    return g_strdup_printf("%s %s %d %d %d %" G_GINT64_FORMAT " %d %d %d", info->name, algorithm,
                           by_default, call->ranks, CLAMP(call->mapping.ppn, 1, call->ranks),
                           info->has_data ? case_bytes(call) : 0,
                           info->reduces ? case_types[call->type].size : 0,
                           info->rooted ? call->root : 0, call->in_place);
}

gboolean corrections_same_call(const Case *measured, const Case *call)
{
    g_autofree char *one = key_of(measured, "", FALSE), *other = key_of(call, "", FALSE);
    return g_str_equal(one, other);
}

static ResidualSite site_of(const Case *call, gboolean by_default)
{
    return residual_site(call->algorithm, by_default, call->ranks, call->mapping.ppn,
                         coll_collectives[call->collective].has_data ? case_bytes(call) : 0);
}

static gboolean add_row(Corrections *corrections, const MeasuredCase *row, GError **error)
{
    CollectiveTimes *of = &corrections->of[row->call.collective];
    if (of->first && of->method != row->measured->method) {
        fail_input(error,
                   "this was timed by the method %s and %s:%d by %s, whose times do not compare; "
                   "give one kind of file, or choose with --select",
                   timing_method_names[row->measured->method], of->first->path, of->first->line,
                   timing_method_names[of->method]);
        return measured_call_locate(row->measured, error);
    }
    of->first = of->first ? of->first : row->measured;
    of->method = row->measured->method;
    gboolean by_default = g_str_has_prefix(row->measured->algorithm, TABLE_LIBRARY_DEFAULT);
    of->has_default |= by_default;
    g_autofree char *key = key_of(&row->call, row->call.algorithm, by_default);
    MeasuredTime *time = g_hash_table_lookup(corrections->by_call, key);
    if (!time) {
        time = g_new(MeasuredTime, 1);
        *time = (MeasuredTime){row->call, by_default, g_array_new(FALSE, FALSE, sizeof(double)),
                               .affordable = measured_case_messages(row) <= most_messages};
        g_ptr_array_add(of->times, time);
        g_hash_table_insert(corrections->by_call, g_steal_pointer(&key), time);
    }
    double time_us = units_microseconds(row->measured->seconds);
    g_array_append_val(time->repeats, time_us);
    return TRUE;
}

/* Adds to `lacking` the calls that give no residual. */
static gboolean learn(CollectiveTimes *of, Pool *pool, guint *lacking, GError **error)
{
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < of->times->len; i++) {
        MeasuredTime *time = of->times->pdata[i];
        time->measured_us = gsl_stats_median((double *)time->repeats->data, 1, time->repeats->len);
        if (time->affordable)
            g_array_append_val(cases, time->call);
    }
    g_autoptr(GArray) replies = timing_run(pool, cases, 0, error);
    for (guint i = 0, next = 0; replies && i < of->times->len; i++) {
        MeasuredTime *time = of->times->pdata[i];
        const TimeReply *reply =
            time->affordable ? &g_array_index(replies, TimeReply, next++) : NULL;
        if (!reply || reply->status != TIMING_OK || !(reply->time_us > 0)) {
            ++*lacking;
            continue;
        }
        time->simulated_us = reply->time_us;
        ResidualSite site = site_of(&time->call, time->by_default);
        residual_model_add(of->model, &site, log(time->measured_us / time->simulated_us));
    }
    return replies != NULL;
}

static void note_distance(const Corrections *corrections)
{
    g_autoptr(GArray) factors = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < COLL_N_COLLECTIVES; i++) {
        for (guint j = 0; j < corrections->of[i].times->len; j++) {
            const MeasuredTime *time = corrections->of[i].times->pdata[j];
            if (time->simulated_us == 0)
                continue;
            double factor = exp(fabs(log(time->measured_us / time->simulated_us)));
            g_array_append_val(factors, factor);
        }
    }
    double median = factors->len ? gsl_stats_median((double *)factors->data, 1, factors->len) : 1;
    if (median > most_factor)
        note("warning: measured and simulated times are %.1fx apart at the median, so the platform "
             "does not describe this machine; `collsim calibrate` fits one that does",
             median);
}

Corrections *corrections_new(const GArray *measured, Pool *pool, const Library *library,
                             double uncertainty, GError **error)
{
    g_autoptr(Corrections) corrections = g_new0(Corrections, 1);
    corrections->library = library;
    corrections->engine = engine_names[pool_setup(pool)->engine];
    corrections->by_call = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        corrections->of[i] =
            (CollectiveTimes){.times = g_ptr_array_new_with_free_func(measured_time_free),
                              .model = residual_model_new(residual_deviation(uncertainty))};
    for (guint i = 0; i < measured->len; i++)
        if (!add_row(corrections, &g_array_index(measured, MeasuredCase, i), error))
            return NULL;
    guint lacking = 0;
    for (int i = 0; i < COLL_N_COLLECTIVES; i++) {
        corrections->of[i].first = NULL;
        if (corrections->of[i].times->len && !learn(&corrections->of[i], pool, &lacking, error))
            return NULL;
    }
    if (lacking > 0)
        note("note: %u measured calls cannot be simulated or are too dear, so their times correct "
             "no others",
             lacking);
    note_distance(corrections);
    return g_steal_pointer(&corrections);
}

GArray *corrections_calls(const Corrections *corrections, CollCollective collective)
{
    const GPtrArray *times = corrections->of[collective].times;
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < times->len; i++)
        g_array_append_val(calls, ((const MeasuredTime *)times->pdata[i])->call);
    return calls;
}

gboolean corrections_have_default(const Corrections *corrections, CollCollective collective)
{
    return corrections->of[collective].has_default;
}

TimingMethod corrections_method(const Corrections *corrections, CollCollective collective)
{
    return corrections->of[collective].method;
}

void corrections_apply(Corrections *corrections, gboolean by_default, int ppn, TuneTrial *trial)
{
    Case placed = trial->call, *call = &placed;
    placed.mapping.ppn = ppn;
    const CollectiveTimes *of = &corrections->of[call->collective];
    trial->call.loop = measured_case_loop(call, of->method, corrections->library);
    ResidualSite site = site_of(call, by_default);
    trial->residual = residual_model_predict(of->model, &site);
    g_autofree char *key = key_of(call, call->algorithm, by_default);
    const MeasuredTime *time = g_hash_table_lookup(corrections->by_call, key);
    if (!time)
        return;
    trial->settled = trial->confirmed = trial->measured = TRUE;
    trial->time_us = time->measured_us;
    trial->simulated_us = time->simulated_us;
    trial->engine = corrections->engine;
    trial->residual.settled = 1;
    if (time->simulated_us > 0)
        trial->residual.mean = log(time->measured_us / time->simulated_us);
}

static JsonObject *describe(const MeasuredTime *time)
{
    const Case *call = &time->call;
    JsonObject *object =
        evaluator_describe_call(call, time->by_default ? TABLE_LIBRARY_DEFAULT : call->algorithm);
    if (time->by_default)
        json_object_set_string_member(object, "runs", call->algorithm);
    json_object_set_int_member(object, "ppn", call->mapping.ppn);
    json_object_set_double_member(object, "measured_us", time->measured_us);
    if (time->simulated_us > 0)
        json_object_set_double_member(object, "simulated_us", time->simulated_us);
    return object;
}

JsonArray *corrections_describe(const Corrections *corrections)
{
    JsonArray *array = json_array_new();
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        for (guint j = 0; j < corrections->of[i].times->len; j++)
            json_array_add_object_element(array, describe(corrections->of[i].times->pdata[j]));
    return array;
}
