#include "sim/sweep/timing.h"

#include "models/platform/validity.h"
#include "sim/case/declaration.h"
#include "sim/support/caveats.h"
#include "sim/support/note.h"
#include "sim/sweep/forecast.h"
#include "sim/sweep/samples.h"

const char *const timing_status_names[] = {"ok", "not-applicable", "failed", NULL};

static const char *interned_concat(const char *first, const char *second)
{
    g_autofree char *text = g_strconcat(first, second, NULL);
    return g_intern_string(text);
}

/* The worker has refused any text that does not parse. */
static Validity validity_of(const Pool *pool)
{
    JsonObject *settings = pool_description(pool)->settings;
    Validity validity = {0};
    for (int index = 0; settings && validity_keys[index]; index++)
        if (json_object_has_member(settings, validity_keys[index]))
            validity_parse(&validity, index,
                           json_object_get_string_member(settings, validity_keys[index]), NULL);
    return validity;
}

static const char *extrapolation_of(const Validity *validity, const Pool *pool, const Case *call)
{
    int ppn = MIN(setup_ranks_per_node(pool_setup(pool), call->mapping), call->ranks);
    gint64 bytes = coll_collectives[call->collective].has_data ? case_bytes(call)
                                                               : validity->least[EXTENT_SIZES];
    return validity_caveat(validity, (gint64[]){call->ranks, ppn, bytes});
}

void timing_note_extrapolation(const Pool *pool, const Case *call)
{
    Validity validity = validity_of(pool);
    const char *caveat = extrapolation_of(&validity, pool, call);
    if (caveat)
        note_once("note: %s", caveat);
}

typedef struct {
    Pool *pool;
    TimingExtras extras;
    GArray *requests;
    Forecast forecast;
} TimingPlan;

/* Adds a request for the case, or says in `timing` that it does not apply. */
static gboolean plan_case(TimingPlan *plan, const Case *call, TimeReply *timing, GError **error)
{
    g_autoptr(CollChoice) choice = NULL;
    if (!pool_check_ranks(plan->pool, call->ranks, call->mapping, error) ||
        (!call->loaded &&
         !(choice = case_parse_algorithm(call->collective, call->algorithm, error))))
        return FALSE;
    CollShape shape = case_shape(call);
    shape.nodes = setup_count_nodes(pool_setup(plan->pool), call->ranks, call->mapping);
    const char *unmet = choice ? coll_choice_unmet(choice, &shape) : loaded_unmet(call);
    if (unmet) {
        *timing =
            (TimeReply){.status = TIMING_NOT_APPLICABLE, .note = interned_concat("needs ", unmet)};
        return TRUE;
    }
    Workload workload = workload_estimate(pool_setup(plan->pool)->engine, call, choice);
    workload_keep(&workload, call, plan->extras & TIMING_EXPLAIN, plan->extras & TIMING_TRAFFIC);
    if (!forecast_add(&plan->forecast, call, workload, error))
        return FALSE;
    TimeRequest request = {{.memory = workload.memory, .runs_loaded_code = call->loaded},
                           *call,
                           .extras = plan->extras};
    g_array_append_val(plan->requests, request);
    return TRUE;
}

GArray *timing_run_quietly(Pool *pool, const GArray *cases, TimingExtras extras, GError **error)
{
    g_autoptr(GArray) timings = g_array_sized_new(FALSE, TRUE, sizeof(TimeReply), cases->len);
    g_array_set_clear_func(timings, reply_clear);
    g_array_set_size(timings, cases->len);
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(TimeRequest));
    TimingPlan plan = {pool, extras, requests, forecast_new(pool)};
    for (guint i = 0; i < cases->len; i++)
        if (!plan_case(&plan, &g_array_index(cases, Case, i), &g_array_index(timings, TimeReply, i),
                       error))
            return NULL;
    plan.forecast.seconds *= samples_needed(pool);
    forecast_announce(&plan.forecast);

    g_autoptr(GArray) replies = samples_run(pool, requests, error);
    if (!replies)
        return NULL;
    g_array_set_clear_func(replies, NULL); /* they move to `timings` */
    Validity validity = validity_of(pool);
    for (guint i = 0, next = 0; i < timings->len; i++) {
        TimeReply *timing = &g_array_index(timings, TimeReply, i);
        if (timing->status == TIMING_OK)
            *timing = g_array_index(replies, TimeReply, next++);
        if (timing->head.died) {
            timing->status = TIMING_FAILED;
            timing->note = interned_concat("the simulation ", timing->head.died);
        }
        if (timing->status == TIMING_OK)
            timing->note = caveats_join(
                timing->note, extrapolation_of(&validity, pool, &g_array_index(cases, Case, i)));
    }
    return g_steal_pointer(&timings);
}

/* Commands that keep only the times would otherwise drop a caveat. */
GArray *timing_run(Pool *pool, const GArray *cases, TimingExtras extras, GError **error)
{
    GArray *timings = timing_run_quietly(pool, cases, extras, error);
    for (guint i = 0; timings && i < timings->len; i++) {
        const TimeReply *timing = &g_array_index(timings, TimeReply, i);
        if (timing->status == TIMING_OK && timing->note)
            note_once("note: %s", timing->note);
    }
    return timings;
}
