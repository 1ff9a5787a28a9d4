#include "sim/tools/tune/evaluator.h"

#include <string.h>

#include "models/support/error.h"
#include "sim/case/blocks.h"
#include "sim/case/workload.h"
#include "sim/support/note.h"
#include "sim/sweep/samples.h"
#include "sim/sweep/timing.h"

/* No gain can be told without the library's default, so it may cost this many dearest runs. */
enum { ESSENTIAL_ALLOWANCE = 30 };

/* The machine as it is described. */
enum { UNPERTURBED = -1 };

typedef struct {
    TuneTrial *trial;
    int machine;
    double reserved; /* of the budget */
} QueuedRun;

struct Evaluator {
    Pool *pool;
    const ClosedForms *forms;
    Limits left;
    Work *work;
    Corrections *corrections; /* or NULL */
    int ppn;
    GHashTable *trials, *default_trials;
    GHashTable *have_failed;    /* the algorithms that were warned of */
    GHashTable *message_shares; /* by algorithm: its last count of messages over the estimate */
    GArray *requests, *runs;    /* TimeRequest and QueuedRun, side by side */
};

static guint hash_call(gconstpointer key)
{
    const Case *call = key;
    return (g_direct_hash(call->algorithm) * 31 + (guint)call->ranks) * 1000003 +
           (guint)(call->count % 999983);
}

static gboolean same_call(gconstpointer one, gconstpointer other)
{
    const Case *a = one, *b = other;
    return a->algorithm == b->algorithm && a->loaded == b->loaded && a->ranks == b->ranks &&
           a->count == b->count && a->mapping.ppn == b->mapping.ppn;
}

Evaluator *evaluator_new(Pool *pool, const ClosedForms *forms, Limits limits, Work *work)
{
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){pool,
                             forms,
                             limits,
                             work,
                             NULL,
                             0,
                             g_hash_table_new_full(hash_call, same_call, NULL, g_free),
                             g_hash_table_new_full(hash_call, same_call, NULL, g_free),
                             g_hash_table_new(NULL, NULL),
                             g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             g_array_new(FALSE, FALSE, sizeof(TimeRequest)),
                             g_array_new(FALSE, FALSE, sizeof(QueuedRun))};
    return evaluator;
}

void evaluator_free(Evaluator *evaluator)
{
    g_hash_table_unref(evaluator->trials);
    g_hash_table_unref(evaluator->default_trials);
    g_hash_table_unref(evaluator->have_failed);
    g_hash_table_unref(evaluator->message_shares);
    g_array_unref(evaluator->requests);
    g_array_unref(evaluator->runs);
    g_free(evaluator);
}

const Setup *evaluator_setup(const Evaluator *evaluator)
{
    return evaluator->pool ? pool_setup(evaluator->pool) : NULL;
}

void evaluator_correct(Evaluator *evaluator, Corrections *corrections, int ppn)
{
    evaluator->corrections = corrections;
    evaluator->ppn = ppn;
}

static const char *traffic_of(const char *algorithm)
{
    g_auto(GStrv) parts = g_strsplit(algorithm, ":", -1);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **part = parts; *part; part++)
        if (!strstr(*part, "segment="))
            g_string_append_printf(kept, "%s:", *part);
    return g_intern_string(kept->str);
}

static TuneTrial *add_trial(GHashTable *trials, const Case *call)
{
    TuneTrial *trial = g_new(TuneTrial, 1);
    *trial = (TuneTrial){.call = *call, .messages = 2.0 * call->ranks * call->ranks};
    g_hash_table_replace(trials, &trial->call, trial);
    return trial;
}

static void settle(TuneTrial *trial, double time_us, const char *engine)
{
    trial->settled = trial->confirmed = TRUE;
    trial->time_us = time_us;
    trial->engine = engine;
}

void evaluator_record(Evaluator *evaluator, const Case *call, double time_us, const char *engine)
{
    settle(add_trial(evaluator->trials, call), time_us, engine);
}

void evaluator_estimate(Evaluator *evaluator, TuneTrial *trial, double time_us)
{
    settle(trial, time_us, "closed-form");
    trial->confirmed = FALSE;
    evaluator->work->estimated++;
}

static TuneTrial *find_trial(Evaluator *evaluator, const Case *call, const CollChoice *choice,
                             gboolean by_default)
{
    GHashTable *trials = by_default ? evaluator->default_trials : evaluator->trials;
    TuneTrial *trial = g_hash_table_lookup(trials, call);
    if (trial || !evaluator->pool)
        return trial;
    trial = add_trial(trials, call);
    if (evaluator->corrections) {
        int ppn = pool_setup(evaluator->pool)->hosts ? evaluator->ppn : call->mapping.ppn;
        corrections_apply(evaluator->corrections, by_default, ppn, trial);
    }
    if (choice) {
        CollShape shape = case_shape(call);
        trial->formula_us =
            formula_time_in_cache(choice, call, evaluator->forms) * trial_correction(trial);
        trial->messages = formula_messages(choice, &shape);
        trial->traffic = traffic_of(call->algorithm);
    }
    return trial;
}

TuneTrial *evaluator_trial(Evaluator *evaluator, const Case *call, const CollChoice *choice)
{
    return find_trial(evaluator, call, choice, FALSE);
}

TuneTrial *evaluator_default_trial(Evaluator *evaluator, const Case *call, const CollChoice *choice)
{
    return find_trial(evaluator, call, choice,
                      evaluator->corrections &&
                          corrections_have_default(evaluator->corrections, call->collective));
}

/* Interned: the algorithm without its parameters. */
static gpointer family_of(const TuneTrial *trial)
{
    g_autofree char *name = g_strndup(trial->call.algorithm, strcspn(trial->call.algorithm, ":"));
    return (gpointer)g_intern_string(name);
}

double evaluator_messages(const Evaluator *evaluator, const TuneTrial *trial)
{
    const double *share = g_hash_table_lookup(evaluator->message_shares, family_of(trial));
    return share && !trial->confirmed ? trial->messages * *share : trial->messages;
}

gboolean evaluator_affords(const Evaluator *evaluator, const TuneTrial *trial, int runs,
                           gboolean essential)
{
    if (!evaluator->pool || runs * trial->messages > evaluator->left.budget)
        return FALSE;
    gboolean allowed = essential && pool_setup(evaluator->pool)->engine == ENGINE_FLOW;
    double dearest = evaluator->left.dearest_run * (allowed ? ESSENTIAL_ALLOWANCE : 1);
    return trial->messages <= dearest || evaluator_messages(evaluator, trial) <= dearest;
}

static void add_run(Evaluator *evaluator, TuneTrial *trial, int machine, TimeRequest request)
{
    const Case *call = &trial->call;
    g_autoptr(CollChoice) choice =
        call->loaded ? NULL : case_parse_algorithm(call->collective, call->algorithm, NULL);
    QueuedRun run = {trial, machine, trial->messages};
    request.call = *call;
    request.head.memory =
        workload_estimate(pool_setup(evaluator->pool)->engine, call, choice).memory;
    request.head.runs_loaded_code = call->loaded;
    evaluator->left.budget -= run.reserved;
    trial->queued = TRUE;
    g_array_append_val(evaluator->requests, request);
    g_array_append_val(evaluator->runs, run);
}

void evaluator_queue(Evaluator *evaluator, TuneTrial *trial, double deadline_us)
{
    /* One late sample says nothing of the median, nor a late loop of what its benchmark reports. */
    if (pool_samples(evaluator->pool) > 1 || trial->call.loop.method != METHOD_NONE)
        deadline_us = 0;
    if (!trial->settled && !trial->queued)
        add_run(evaluator, trial, UNPERTURBED,
                (TimeRequest){.deadline_us = deadline_us / trial_correction(trial)});
}

void evaluator_queue_perturbed(Evaluator *evaluator, TuneTrial *trial,
                               const Perturbation machines[N_PERTURBED])
{
    if (trial->perturbed || trial->queued)
        return;
    for (int i = 0; i < N_PERTURBED; i++)
        add_run(evaluator, trial, i, (TimeRequest){.perturbation = machines[i]});
}

gboolean evaluator_has_queue(const Evaluator *evaluator)
{
    return evaluator->runs->len > 0;
}

gboolean evaluator_fail(const TuneTrial *trial, GError **error)
{
    const Case *call = &trial->call;
    return fail_simulation(error, "%s %s failed on %d ranks at a count of %" G_GINT64_FORMAT ": %s",
                           coll_collectives[call->collective].name, call->algorithm, call->ranks,
                           call->count, trial->failure);
}

JsonObject *evaluator_describe_call(const Case *call, const char *algorithm)
{
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "collective", coll_collectives[call->collective].name);
    json_object_set_string_member(object, "algorithm", algorithm);
    json_object_set_int_member(object, "ranks", call->ranks);
    json_object_set_int_member(object, "count", call->count);
    json_object_set_int_member(object, "bytes", blocks_decisive_bytes(call));
    json_object_set_string_member(object, "type", case_types[call->type].name);
    return object;
}

static void record_failure(Evaluator *evaluator, TuneTrial *trial, const TimeReply *timing)
{
    g_autofree char *death =
        timing->head.died ? g_strconcat("the simulation ", timing->head.died, NULL) : NULL;
    trial->failure = g_intern_string(death          ? death
                                     : timing->note ? timing->note
                                                    : "no reason given");
    JsonObject *entry = evaluator_describe_call(&trial->call, trial->call.algorithm);
    json_object_set_string_member(entry, "note", trial->failure);
    json_array_add_object_element(evaluator->work->failed, entry);
    if (g_hash_table_add(evaluator->have_failed, (gpointer)trial->call.algorithm)) {
        g_autoptr(GError) failure = NULL;
        evaluator_fail(trial, &failure);
        note("warning: left out wherever it fails: %s", failure->message);
    }
}

static Spread spread_scaled(Spread spread, double factor)
{
    return (Spread){spread.samples, spread.min_us * factor, spread.q1_us * factor,
                    spread.q3_us * factor, spread.max_us * factor};
}

static void take_timing(Evaluator *evaluator, const QueuedRun *run, const TimeRequest *request,
                        const TimeReply *timing)
{
    Engine engine = pool_setup(evaluator->pool)->engine;
    TuneTrial *trial = run->trial;
    TimingStatus status = timing->head.died ? TIMING_FAILED : timing->status;
    double messages = (double)timing->counters.messages;
    double correction = trial_correction(trial);
    trial->queued = FALSE;
    evaluator->work->runs[engine]++;
    evaluator->work->messages[engine] += timing->counters.messages;
    evaluator->left.budget += run->reserved - messages;
    if (status == TIMING_LATE) {
        trial->least_us = MAX(trial->least_us, request->deadline_us * correction);
    } else if (status != TIMING_OK && trial->measured) {
        trial->perturbed = TRUE; /* it has run on the real machine, which outweighs this one */
        trial->perturbed_us[run->machine] = trial->time_us;
    } else if (status != TIMING_OK) {
        settle(trial, INFINITY, engine_names[engine]);
        if (status == TIMING_FAILED && !trial->failure)
            record_failure(evaluator, trial, timing);
    } else if (run->machine != UNPERTURBED) {
        trial->perturbed = TRUE;
        trial->perturbed_us[run->machine] = timing->time_us * correction;
    } else {
        double share = messages / MAX(trial->messages, 1);
        if (messages > 0)
            g_hash_table_insert(evaluator->message_shares, family_of(trial),
                                g_memdup2(&share, sizeof share));
        trial->messages = messages;
        trial->spread = spread_scaled(timing->spread, correction);
        trial->simulated_us = timing->time_us;
        trial->busiest_link_us = timing->busiest_link_us;
        settle(trial, timing->time_us * correction, engine_names[engine]);
        if (timing->note)
            note_once("note: %s", timing->note);
        timing_note_extrapolation(evaluator->pool, &trial->call);
    }
}

gboolean evaluator_run(Evaluator *evaluator, GError **error)
{
    if (!evaluator_has_queue(evaluator))
        return TRUE;
    g_autoptr(GArray) timings = samples_run(evaluator->pool, evaluator->requests, error);
    for (guint i = 0; timings && i < timings->len; i++)
        take_timing(evaluator, &g_array_index(evaluator->runs, QueuedRun, i),
                    &g_array_index(evaluator->requests, TimeRequest, i),
                    &g_array_index(timings, TimeReply, i));
    g_array_set_size(evaluator->requests, 0);
    g_array_set_size(evaluator->runs, 0);
    return timings != NULL;
}
