#include "sim/tools/tune/evaluator.h"

#include <math.h>

#include "models/support/error.h"
#include "sim/case/formula.h"
#include "sim/support/note.h"
#include "sim/sweep/timing.h"
#include "sim/tools/tune/floors.h"

/* About how many messages LogGP simulates for the price of one on SMPI. */
static const double steering_discount = 100;

/* SimGrid's time grows with the square of the messages that share a link, and a pipeline has
 * thousands in flight. From this many, it pays to see first whether its links let it win. */
static const double messages_worth_a_floor = 1000;

/* The most eager messages to simulate in a jam: about ten seconds' worth. */
enum { DEAREST_JAM = 8192 };

static const char *const stage_names[N_STAGES] = {"closed-form", "loggp", "smpi"};

struct Evaluator {
    Engines engines;
    Stage deciding;
    Limits left[N_STAGES];
    Work *work;
    Forecaster *forecaster;
    GHashTable *trials;
    GHashTable *have_failed; /* the algorithms that were warned of */
    GPtrArray *queues[N_STAGES], *floor_queue;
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
           a->count == b->count;
}

Stage engines_deciding_stage(const Engines *engines)
{
    return engines->smpi ? STAGE_SMPI : STAGE_LOGGP;
}

gboolean engines_use_flow(const Engines *engines)
{
    return engines->smpi && pool_setup(engines->smpi)->engine == ENGINE_FLOW;
}

/* A size that even tens of messages together send in less than one latency. */
static double flat_bytes(const CollMachine *machine)
{
    double bytes = 1;
    while (machine && bytes < 1e6 &&
           machine->message(machine, 32 * bytes) < 2 * machine->message(machine, 0))
        bytes *= 2;
    return bytes;
}

Evaluator *evaluator_new(const Engines *engines, Limits limits, Work *work)
{
    Evaluator *evaluator = g_new0(Evaluator, 1);
    evaluator->engines = *engines;
    evaluator->deciding = engines_deciding_stage(engines);
    evaluator->left[STAGE_LOGGP] =
        (Limits){limits.budget * steering_discount, 4 * limits.dearest_run};
    evaluator->left[evaluator->deciding] = limits;
    evaluator->work = work;
    evaluator->forecaster = forecaster_new(evaluator->deciding, flat_bytes(engines->machine));
    evaluator->trials = g_hash_table_new_full(hash_call, same_call, NULL, g_free);
    evaluator->have_failed = g_hash_table_new(NULL, NULL);
    for (int stage = 0; stage < N_STAGES; stage++)
        evaluator->queues[stage] = g_ptr_array_new();
    evaluator->floor_queue = g_ptr_array_new();
    return evaluator;
}

void evaluator_free(Evaluator *evaluator)
{
    forecaster_free(evaluator->forecaster);
    g_hash_table_unref(evaluator->trials);
    g_hash_table_unref(evaluator->have_failed);
    for (int stage = 0; stage < N_STAGES; stage++)
        g_ptr_array_unref(evaluator->queues[stage]);
    g_ptr_array_unref(evaluator->floor_queue);
    g_free(evaluator);
}

static TuneTrial *add_trial(Evaluator *evaluator, const Case *call)
{
    TuneTrial *trial = g_new(TuneTrial, 1);
    *trial =
        (TuneTrial){.call = *call, .us = {NAN, NAN, NAN}, .messages = INFINITY, .floor_us = NAN};
    trial->call.mapping = evaluator->engines.mapping;
    forecaster_enrol(evaluator->forecaster, trial);
    g_hash_table_replace(evaluator->trials, &trial->call, trial);
    return trial;
}

static void settle(TuneTrial *trial, double time_us, const char *engine, gboolean confirmed)
{
    trial->settled = TRUE;
    trial->confirmed = confirmed;
    trial->time_us = time_us;
    trial->engine = engine;
}

void evaluator_record(Evaluator *evaluator, const Case *call, double time_us, const char *engine)
{
    settle(add_trial(evaluator, call), time_us, engine, TRUE);
}

static gboolean has_segments(const CollChoice *choice)
{
    for (int i = 0; choice->algorithm->params[i]; i++) {
        CollParamKind kind = choice->algorithm->params[i]->kind;
        if ((kind == COLL_PARAM_BYTES && choice->values[i] > 0) ||
            (kind == COLL_PARAM_ALGORITHM && has_segments(choice->inner[i])))
            return TRUE;
    }
    return FALSE;
}

TuneTrial *evaluator_trial(Evaluator *evaluator, const Case *call, const CollChoice *choice)
{
    TuneTrial *trial = g_hash_table_lookup(evaluator->trials, call);
    if (trial || !evaluator->engines.machine)
        return trial;
    trial = add_trial(evaluator, call);
    if (choice) {
        CollShape shape = case_shape(call);
        trial->us[STAGE_FORMULA] = formula_time(choice, &shape, evaluator->engines.machine);
        trial->messages = formula_messages(choice, &shape);
        trial->pipelined = has_segments(choice);
    }
    return trial;
}

Forecast evaluator_forecast(const Evaluator *evaluator, TuneTrial *trial)
{
    return forecaster_predict(evaluator->forecaster, trial);
}

/* The flow engine runs a long pipeline in about the time that its floor would take to find. */
static gboolean wants_floor(const Evaluator *evaluator, const TuneTrial *trial)
{
    return evaluator->deciding == STAGE_SMPI && !engines_use_flow(&evaluator->engines) &&
           trial->pipelined && isnan(trial->floor_us) && !isnan(trial->us[STAGE_LOGGP]) &&
           trial->messages >= messages_worth_a_floor;
}

gboolean evaluator_next_is_cheap(const Evaluator *evaluator, const TuneTrial *trial)
{
    return trial->stage + 1 < evaluator->deciding || wants_floor(evaluator, trial);
}

static void enqueue(GPtrArray *queue, TuneTrial *trial)
{
    if (trial->queued)
        return;
    trial->queued = TRUE;
    g_ptr_array_add(queue, trial);
}

void evaluator_advance(Evaluator *evaluator, TuneTrial *trial)
{
    if (!trial->settled)
        enqueue(wants_floor(evaluator, trial) ? evaluator->floor_queue
                                              : evaluator->queues[trial->stage + 1],
                trial);
}

void evaluator_decide(Evaluator *evaluator, TuneTrial *trial)
{
    /* A budget is kept by knowing a trial's messages beforehand, and LogGP counts them. */
    Stage stage = isfinite(evaluator->left[evaluator->deciding].budget) ? trial->stage + 1
                                                                        : evaluator->deciding;
    if (!trial->settled)
        enqueue(evaluator->queues[stage], trial);
}

gboolean evaluator_has_queue(const Evaluator *evaluator)
{
    return evaluator->queues[STAGE_LOGGP]->len || evaluator->floor_queue->len ||
           evaluator->queues[STAGE_SMPI]->len;
}

static double messages_ahead(const TuneTrial *trial)
{
    if (!isnan(trial->us[STAGE_LOGGP]))
        return trial->messages;
    double estimate = MIN(trial->messages, forecaster_messages(trial));
    return isfinite(estimate) ? estimate : 2.0 * trial->call.ranks * trial->call.ranks;
}

static void settle_on_forecast(const Evaluator *evaluator, TuneTrial *trial)
{
    Stage basis = isnan(trial->us[STAGE_LOGGP]) ? STAGE_FORMULA : STAGE_LOGGP;
    settle(trial, evaluator_forecast(evaluator, trial).expected, stage_names[basis], FALSE);
}

/* A dear jam is extrapolated from a shorter one, for which it waits if that is in the queue. */
static gboolean spare_dear_jam(TuneTrial *trial, const GPtrArray *queue)
{
    if (!trial_is_jammed(trial) || trial->eager_messages <= DEAREST_JAM)
        return FALSE;
    for (guint i = 0; i < queue->len; i++) {
        const TuneTrial *other = queue->pdata[i];
        if (other->call.algorithm == trial->call.algorithm && trial_is_jammed(other) &&
            other->eager_messages < trial->eager_messages)
            return TRUE;
    }
    double time_us = forecaster_extrapolate_jam(trial);
    if (!isnan(time_us))
        settle(trial, time_us, stage_names[STAGE_LOGGP], FALSE);
    return trial->settled;
}

gboolean evaluator_fail(const TuneTrial *trial, GError **error)
{
    const Case *call = &trial->call;
    return fail_simulation(error, "%s %s failed on %d ranks at a count of %" G_GINT64_FORMAT ": %s",
                           coll_collectives[call->collective].name, call->algorithm, call->ranks,
                           call->count, trial->failure);
}

static void record_failure(Evaluator *evaluator, const TuneTrial *trial)
{
    const Case *call = &trial->call;
    JsonObject *entry = json_object_new();
    json_object_set_string_member(entry, "collective", coll_collectives[call->collective].name);
    json_object_set_string_member(entry, "algorithm", call->algorithm);
    json_object_set_int_member(entry, "ranks", call->ranks);
    json_object_set_int_member(entry, "count", call->count);
    json_object_set_int_member(entry, "bytes", case_bytes(call));
    json_object_set_string_member(entry, "type", case_types[call->type].name);
    json_object_set_string_member(entry, "note", trial->failure);
    json_array_add_object_element(evaluator->work->failed, entry);
    if (g_hash_table_add(evaluator->have_failed, (gpointer)call->algorithm)) {
        g_autoptr(GError) failure = NULL;
        evaluator_fail(trial, &failure);
        note("warning: left out wherever it fails: %s", failure->message);
    }
}

static void take_timing(Evaluator *evaluator, TuneTrial *trial, Stage stage,
                        const TimeReply *timing)
{
    const char *engine = stage == STAGE_SMPI && engines_use_flow(&evaluator->engines)
                             ? engine_names[ENGINE_FLOW]
                             : stage_names[stage];
    trial->stage = stage;
    trial->spread = timing->spread;
    evaluator->work->runs[stage]++;
    if (timing->status == TIMING_NOT_APPLICABLE) {
        settle(trial, INFINITY, engine, TRUE);
    } else if (timing->status == TIMING_OK) {
        trial->us[stage] = timing->time_us;
        trial->messages = (double)timing->counters.messages;
        evaluator->work->messages[stage] += timing->counters.messages;
        evaluator->left[stage].budget -= trial->messages;
        forecaster_learn(trial);
        if (stage == evaluator->deciding)
            settle(trial, timing->time_us, engine, TRUE);
    } else if (stage == evaluator->deciding) {
        /* A failure while steering is left to SMPI, which knows more of MPI. */
        trial->failure = g_intern_string(timing->note ? timing->note : "no reason given");
        settle(trial, INFINITY, engine, TRUE);
        record_failure(evaluator, trial);
    }
}

static gboolean run_stage(Evaluator *evaluator, Stage stage, GError **error)
{
    g_autoptr(GPtrArray) admitted = g_ptr_array_new();
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    double budget = evaluator->left[stage].budget;
    for (guint i = 0; i < evaluator->queues[stage]->len; i++) {
        TuneTrial *trial = evaluator->queues[stage]->pdata[i];
        double messages = messages_ahead(trial);
        trial->queued = FALSE;
        if (spare_dear_jam(trial, evaluator->queues[stage]))
            continue;
        if (messages > budget || messages > evaluator->left[stage].dearest_run) {
            settle_on_forecast(evaluator, trial);
            continue;
        }
        budget -= messages;
        g_ptr_array_add(admitted, trial);
        g_array_append_val(cases, trial->call);
    }
    g_ptr_array_set_size(evaluator->queues[stage], 0);
    if (cases->len == 0)
        return TRUE;

    Pool *pool = stage == STAGE_SMPI ? evaluator->engines.smpi : evaluator->engines.loggp;
    g_autoptr(GArray) timings = timing_run(pool, cases, 0, error);
    for (guint i = 0; timings && i < timings->len; i++)
        take_timing(evaluator, admitted->pdata[i], stage, &g_array_index(timings, TimeReply, i));
    return timings != NULL;
}

static gboolean run_floors(Evaluator *evaluator, GError **error)
{
    if (evaluator->floor_queue->len == 0)
        return TRUE;
    g_autoptr(GPtrArray) trials = evaluator->floor_queue;
    evaluator->floor_queue = g_ptr_array_new();
    for (guint i = 0; i < trials->len; i++)
        ((TuneTrial *)trials->pdata[i])->queued = FALSE;
    return floors_find(evaluator->engines.loggp, evaluator->engines.smpi, trials, error);
}

gboolean evaluator_run(Evaluator *evaluator, GError **error)
{
    return run_stage(evaluator, STAGE_LOGGP, error) && run_floors(evaluator, error) &&
           run_stage(evaluator, STAGE_SMPI, error);
}
