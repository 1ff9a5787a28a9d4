#include "sim/engines/loggp/job.h"

#include "models/support/error.h"
#include "sim/engines/invocation/invocation.h"
#include "sim/engines/loggp/network.h"
#include "sim/timeline/report.h"
#include "sim/worker/serve.h"

static LoggpModel model; /* a worker has one setup for life */

typedef struct {
    const Invocation *invocation;
    int *codes; /* what each rank's function returned */
} TimedCall;

static void set_rate(JsonObject *settings, const char *key, double seconds_per_byte)
{
    g_autofree char *text = g_strdup_printf("%.6gGBps", 1e-9 / seconds_per_byte);
    json_object_set_string_member(settings, key, seconds_per_byte > 0 ? text : "free");
}

static JsonObject *describe_settings(const Setup *setup)
{
    JsonObject *settings = json_object_new();
    json_object_set_string_member(settings, "loggp/link",
                                  loggp_sharing_names[model.inter_node.sharing]);
    json_object_set_int_member(settings, "loggp/segments", model.inter_node.n_segments);
    if (model.eager_limit != LOGGP_NO_EAGER_LIMIT)
        json_object_set_int_member(settings, "loggp/largest-eager-message", model.eager_limit);
    set_rate(settings, "collsim/copy-rate", model.copy_per_byte);
    set_rate(settings, "collsim/reduce-rate", model.reduce_per_byte);
    setup_record_placement(setup, settings);
    return settings;
}

JsonObject *loggp_prepare(const Setup *setup, GError **error)
{
    if (!setup->model) {
        fail_input(error, "the loggp engine needs --model or --platform");
        return NULL;
    }
    if (!loggp_model_from_json(setup->model, &model, error))
        return NULL;
    JsonObject *description = json_object_new();
    json_object_set_object_member(description, "settings", describe_settings(setup));
    json_object_set_array_member(description, "notes", loggp_document_warnings(setup->model));
    return description;
}

static void run_rank(int rank, const Payload *payload, void *data)
{
    TimedCall *call = data;
    void *buffers[N_BUFFERS];
    for (int role = 0; role < N_BUFFERS; role++)
        buffers[role] = payload_buffer(payload, role);
    call->codes[rank] = invocation_run(call->invocation, rank, buffers,
                                       invocation_basic_type(call->invocation->call.type), MPI_SUM);
}

/* NULL if the run went well. An error code comes before the deadlock that it caused. */
static JsonObject *refusal(const TimedResult *result, const int *codes, int ranks)
{
    int refusals = 0, first = 0;
    for (int rank = ranks - 1; rank >= 0; rank--) {
        refusals += codes[rank] != MPI_SUCCESS;
        first = codes[rank] != MPI_SUCCESS ? rank : first;
    }
    RunEnd end = result->outcome.end;
    if (refusals == ranks && result->meter->messages == 0)
        return meter_refusal("not-applicable", "the function declined with error %d", codes[first]);
    if (refusals > 0 && (end == RUN_FINISHED || end == RUN_DEADLOCK || end == RUN_LEFTOVER))
        return meter_refusal("failed", "rank %d returned error %d", first, codes[first]);
    return end == RUN_FINISHED ? NULL : meter_refusal("failed", "%s", result->outcome.message);
}

static JsonObject *timed_reply(const TimedResult *result, JsonObject *request)
{
    JsonObject *reply = meter_reply(result->meter, (double)result->time / TICKS_PER_MICROSECOND);
    if (result->caveat)
        json_object_set_string_member(reply, "note", result->caveat);
    timeline_report(result->timeline, request, reply);
    return reply;
}

static JsonObject *ask_for_sync(SyncMode sync)
{
    JsonObject *reply = json_object_new();
    json_object_set_int_member(reply, "sync", sync);
    return reply;
}

static JsonObject *time_case(const Setup *setup, JsonObject *request, GError **error)
{
    Case call = case_from_json(json_object_get_object_member(request, "case"));
    g_autoptr(Invocation) invocation = invocation_new(setup, &call, error);
    if (!invocation)
        return NULL;
    g_autofree int *codes = g_new0(int, call.ranks);
    TimedRun run = {.network = &loggp_network,
                    .model = &model,
                    .ranks = call.ranks,
                    .node_map = invocation->node_map,
                    .run_rank = run_rank,
                    .data = &(TimedCall){invocation, codes},
                    .loaded = call.loaded,
                    .buffer_bytes = invocation_largest_buffer(invocation),
                    .traffic = json_object_get_boolean_member(request, "traffic"),
                    .timeline = timeline_is_wanted(request)};
    SyncMode sync = json_object_get_int_member_with_default(request, "sync", SYNC_UNCONTENDED);
    g_autoptr(TimedResult) result =
        call.loaded ? timed_attempt(&run, sync, error) : timed_simulate(&run, error);
    if (!result)
        return NULL;
    if (result->outcome.end == RUN_STOPPED)
        return ask_for_sync(result->sync + 1);
    JsonObject *reply = refusal(result, codes, call.ranks);
    return reply ? reply : timed_reply(result, request);
}

/* A user's function may change its globals or damage the heap, and no later case or attempt should
 * see that. So each attempt has a process of its own, and one that stops names the next sync mode.
 */
static JsonObject *time_in_isolation(const Setup *setup, JsonObject *request, GError **error)
{
    JsonObject *reply = worker_isolate(time_case, setup, request, error);
    while (reply && json_object_has_member(reply, "sync")) {
        json_object_set_int_member(request, "sync", json_object_get_int_member(reply, "sync"));
        json_object_unref(reply);
        reply = worker_isolate(time_case, setup, request, error);
    }
    return reply;
}

JsonObject *loggp_time_job(const Setup *setup, JsonObject *request, GError **error)
{
    gboolean loaded = case_from_json(json_object_get_object_member(request, "case")).loaded;
    return loaded ? time_in_isolation(setup, request, error) : time_case(setup, request, error);
}
