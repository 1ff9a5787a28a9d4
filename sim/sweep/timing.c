#include "sim/sweep/timing.h"

#include <math.h>

#include "models/support/error.h"
#include "sim/case/workload.h"
#include "sim/support/names.h"
#include "sim/support/note.h"

const char *const timing_status_names[] = {"ok", "not-applicable", "failed", NULL};

enum { SECONDS_WORTH_A_WARNING = 3600 };

static JsonObject *time_request(const Case *call, TimingExtras extras, gint64 memory)
{
    JsonObject *request = json_object_new();
    json_object_set_string_member(request, "job", "time");
    json_object_set_object_member(request, "case", case_to_json(call));
    json_object_set_boolean_member(request, "traffic", (extras & TIMING_TRAFFIC) != 0);
    json_object_set_boolean_member(request, "explain", (extras & TIMING_EXPLAIN) != 0);
    json_object_set_boolean_member(request, "trace", (extras & TIMING_TRACE) != 0);
    json_object_set_int_member(request, "memory", memory);
    return request;
}

static const char *interned_concat(const char *first, const char *second)
{
    g_autofree char *text = g_strconcat(first, second, NULL);
    return g_intern_string(text);
}

static Timing timing_from_reply(JsonObject *reply)
{
    Timing timing = {.status = TIMING_FAILED, .reply = json_object_ref(reply)};
    if (json_object_has_member(reply, "died")) {
        timing.note =
            interned_concat("the simulation ", json_object_get_string_member(reply, "died"));
        return timing;
    }
    timing.status = names_find("status", json_object_get_string_member(reply, "status"),
                               timing_status_names, NULL);
    timing.note = json_object_get_string_member_with_default(reply, "note", NULL);
    timing.time_us = json_object_get_double_member_with_default(reply, "time_us", 0);
    timing.messages = json_object_get_int_member_with_default(reply, "messages", 0);
    return timing;
}

/* Commands that keep only the times would otherwise drop a caveat. */
static void voice_caveat(const Timing *timing)
{
    static GHashTable *voiced;
    if (timing->status != TIMING_OK || !timing->note)
        return;
    voiced = voiced ? voiced : g_hash_table_new(NULL, NULL);
    if (g_hash_table_add(voiced, (gpointer)g_intern_string(timing->note)))
        note("note: %s", timing->note);
}

static void timing_clear(gpointer timing)
{
    g_clear_pointer(&((Timing *)timing)->reply, json_object_unref);
}

typedef struct {
    Pool *pool;
    TimingExtras extras;
    gint64 memory_limit;
    GPtrArray *requests;
    double seconds;
} TimingPlan;

static gboolean refuse_for_memory(const TimingPlan *plan, const Case *call, gint64 memory,
                                  GError **error)
{
    g_autofree char *needed = g_format_size(memory), *spare = g_format_size(plan->memory_limit);
    return fail_input(
        error, "%s on %d ranks needs about %s of memory, and %s is available%s", call->algorithm,
        call->ranks, needed, spare,
        pool_setup(plan->pool)->engine == ENGINE_SMPI ? "; --engine loggp needs far less" : "");
}

/* Adds a request for the case, or says in `timing` that it does not apply. */
static gboolean plan_case(TimingPlan *plan, const Case *call, Timing *timing, GError **error)
{
    g_autoptr(CollChoice) choice = NULL;
    if (!pool_check_ranks(plan->pool, call->ranks, error) ||
        (!call->loaded &&
         !(choice = case_parse_algorithm(call->collective, call->algorithm, error))))
        return FALSE;
    CollShape shape = case_shape(call);
    const char *unmet = choice ? coll_choice_unmet(choice, &shape) : NULL;
    if (unmet) {
        *timing = (Timing){TIMING_NOT_APPLICABLE, .note = interned_concat("needs ", unmet)};
        return TRUE;
    }
    Workload workload = workload_estimate(pool_setup(plan->pool)->engine, call, choice);
    if (workload.memory > plan->memory_limit)
        return refuse_for_memory(plan, call, workload.memory, error);
    plan->seconds += workload.seconds;
    g_ptr_array_add(plan->requests, time_request(call, plan->extras, workload.memory));
    return TRUE;
}

GArray *timing_run(Pool *pool, const GArray *cases, TimingExtras extras, GError **error)
{
    g_autoptr(GArray) timings = g_array_sized_new(FALSE, TRUE, sizeof(Timing), cases->len);
    g_array_set_clear_func(timings, timing_clear);
    g_array_set_size(timings, cases->len);
    g_autoptr(GPtrArray) requests =
        g_ptr_array_new_with_free_func((GDestroyNotify)json_object_unref);
    TimingPlan plan = {pool, extras, pool_memory_limit(pool), requests, 0};
    for (guint i = 0; i < cases->len; i++)
        if (!plan_case(&plan, &g_array_index(cases, Case, i), &g_array_index(timings, Timing, i),
                       error))
            return NULL;
    if (plan.seconds > SECONDS_WORTH_A_WARNING)
        note("note: this may take hours, up to about %.0f of CPU time; %s",
             ceil(plan.seconds / 3600),
             pool_setup(pool)->engine == ENGINE_SMPI
                 ? "--engine loggp is about 100 times faster"
                 : "`collsim list` gives each algorithm's cost as a formula");

    g_autoptr(GPtrArray) replies = pool_run(pool, requests, "simulating", error);
    if (!replies)
        return NULL;
    for (guint i = 0, next = 0; i < timings->len; i++) {
        Timing *timing = &g_array_index(timings, Timing, i);
        if (timing->status == TIMING_OK)
            *timing = timing_from_reply(replies->pdata[next++]);
        voice_caveat(timing);
    }
    return g_steal_pointer(&timings);
}
