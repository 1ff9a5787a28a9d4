#include "sim/sweep/timing.h"

#include <math.h>

#include "models/platform/validity.h"
#include "models/support/error.h"
#include "sim/case/declaration.h"
#include "sim/case/workload.h"
#include "sim/support/note.h"
#include "sim/sweep/samples.h"

const char *const timing_status_names[] = {"ok", "not-applicable", "failed", NULL};

enum { SECONDS_WORTH_A_WARNING = 3600 };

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

static void mark_extrapolation(const Validity *validity, const Pool *pool, const Case *call,
                               TimeReply *timing)
{
    int ppn = MIN(setup_ranks_per_node(pool_setup(pool), call->mapping), call->ranks);
    gint64 bytes = coll_collectives[call->collective].has_data ? case_bytes(call)
                                                               : validity->least[EXTENT_SIZES];
    const char *caveat = validity_caveat(validity, (gint64[]){call->ranks, ppn, bytes});
    if (caveat && timing->status == TIMING_OK)
        timing->note =
            timing->note ? interned_concat(interned_concat(timing->note, "; "), caveat) : caveat;
}

typedef struct {
    Pool *pool;
    TimingExtras extras;
    gint64 memory_limit;
    GArray *requests;
    double seconds;
} TimingPlan;

static gboolean refuse_for_memory(const TimingPlan *plan, const Case *call, gint64 memory,
                                  GError **error)
{
    g_autofree char *needed = g_format_size(memory), *spare = g_format_size(plan->memory_limit);
    Engine engine = pool_setup(plan->pool)->engine;
    return fail_input(error, "%s on %d ranks needs about %s of memory, and %s is available%s",
                      call->algorithm, call->ranks, needed, spare,
                      engine == ENGINE_SMPI ? "; --engine flow needs far less"
                      : engine == ENGINE_FLOW
                          ? "; --engine loggp needs less, but sees no contention"
                          : "");
}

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
    if (workload.memory > plan->memory_limit)
        return refuse_for_memory(plan, call, workload.memory, error);
    plan->seconds += workload.seconds;
    TimeRequest request = {{.memory = workload.memory, .runs_loaded_code = call->loaded},
                           *call,
                           .extras = plan->extras};
    g_array_append_val(plan->requests, request);
    return TRUE;
}

GArray *timing_run(Pool *pool, const GArray *cases, TimingExtras extras, GError **error)
{
    g_autoptr(GArray) timings = g_array_sized_new(FALSE, TRUE, sizeof(TimeReply), cases->len);
    g_array_set_clear_func(timings, reply_clear);
    g_array_set_size(timings, cases->len);
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(TimeRequest));
    TimingPlan plan = {pool, extras, pool_memory_limit(pool), requests, 0};
    for (guint i = 0; i < cases->len; i++)
        if (!plan_case(&plan, &g_array_index(cases, Case, i), &g_array_index(timings, TimeReply, i),
                       error))
            return NULL;
    plan.seconds *= samples_needed(pool);
    if (plan.seconds > SECONDS_WORTH_A_WARNING)
        note("note: this may take hours, up to about %.0f of CPU time; %s",
             ceil(plan.seconds / 3600),
             pool_setup(pool)->engine == ENGINE_SMPI
                 ? "--engine flow is far faster"
                 : "`collsim list` gives each algorithm's cost as a formula");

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
        mark_extrapolation(&validity, pool, &g_array_index(cases, Case, i), timing);
        /* Commands that keep only the times would otherwise drop a caveat. */
        if (timing->status == TIMING_OK && timing->note)
            note_once("note: %s", timing->note);
    }
    return g_steal_pointer(&timings);
}
