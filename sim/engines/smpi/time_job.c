/* Times one case on SMPI. */
#include "sim/engines/smpi/jobs.h"

#include <math.h>
#include <xbt/config.h>

#include "sim/engines/invocation/invocation.h"
#include "sim/engines/machine/settings.h"
#include "sim/engines/smpi/check_guard.h"
#include "sim/engines/smpi/pmpi/leftovers.h"
#include "sim/engines/smpi/pmpi/recorder.h"
#include "sim/engines/smpi/pmpi/simulation.h"
#include "sim/engines/smpi/sparse_copies.h"
#include "sim/timeline/report.h"
#include "sim/worker/serve.h"

/* SimGrid scans all eager messages in flight whenever one arrives. */
enum { MAX_EAGER_RANKS = 8192 };

typedef struct {
    const Invocation *invocation;
    Payload *payload;
    int refusals; /* ranks whose function returned an error */
    int refusing_rank, refusal_code;
} SmpiRun;

static void run_rank(int rank, void *data)
{
    SmpiRun *run = data;
    if (rank == 0 && run->invocation->call.loaded)
        check_guard_start(G_MAXINT);
    void *buffers[N_BUFFERS];
    for (int role = 0; role < N_BUFFERS; role++)
        buffers[role] = payload_buffer(run->payload, role);
    int code = invocation_run(run->invocation, rank, buffers,
                              invocation_basic_type(run->invocation->call.type), MPI_SUM);
    if (code != MPI_SUCCESS && run->refusals++ == 0) {
        run->refusing_rank = rank;
        run->refusal_code = code;
    }
}

static const char *limit_eager_sends(const Setup *setup, int ranks)
{
    if (ranks <= MAX_EAGER_RANKS || setup_get(setup, EAGER_LIMIT_KEY) ||
        sg_cfg_get_int(EAGER_LIMIT_KEY) == 0)
        return NULL;
    sg_cfg_set_int(EARLY_DEPARTURE_KEY, 0);
    sg_cfg_set_int(EAGER_LIMIT_KEY, 0);
    return "eager sends were off, which changes the model: above 8192 ranks SimGrid needs "
           "quadratic "
           "time for them; --eager-limit keeps them on";
}

static JsonObject *judge(const SmpiRun *run, const Simulation *simulation, const char *caveat)
{
    const Meter *meter = run->payload->meter;
    if (run->refusals == simulation->ranks && meter->messages == 0 && !simulation->failure)
        return meter_refusal("not-applicable", "the function declined with error %d",
                             run->refusal_code);
    if (run->refusals > 0 && simulation->error_class == MPI_SUCCESS)
        return meter_refusal("failed", "rank %d returned error %d", run->refusing_rank,
                             run->refusal_code);
    if (simulation->failure)
        return meter_refusal("failed", "%s", simulation->failure);
    g_autofree char *leftover = leftovers_describe(simulation);
    if (leftover)
        return meter_refusal("failed", "%s", leftover);

    double picoseconds = round((simulation->end - simulation->start) * 1e12);
    JsonObject *reply = meter_reply(meter, picoseconds / 1e6);
    caveat = caveat ? caveat : payload_caveat(run->payload);
    if (caveat)
        json_object_set_string_member(reply, "note", caveat);
    return reply;
}

static JsonObject *time_case(const Setup *setup, JsonObject *request, GError **error)
{
    Case call = case_from_json(json_object_get_object_member(request, "case"));
    g_autoptr(Invocation) invocation = invocation_new(setup, &call, error);
    if (!invocation)
        return NULL;
    g_autoptr(Meter) meter =
        meter_new(call.ranks, json_object_get_boolean_member(request, "traffic"));
    g_autoptr(Payload) payload =
        payload_new(meter, call.loaded, invocation_largest_buffer(invocation), error);
    if (!payload)
        return NULL;
    if (call.loaded)
        sparse_copies_enable();
    const char *caveat = limit_eager_sends(setup, call.ranks);
    SmpiRun run = {.invocation = invocation, .payload = payload};
    Simulation simulation = {
        .ranks = call.ranks, .rank_main = run_rank, .data = &run, .payload = payload};
    if (timeline_is_wanted(request))
        simulation.recorder = recorder_new(invocation->node_map, call.ranks);
    if (!simulation_run(&simulation, setup, error))
        return NULL;
    JsonObject *reply = judge(&run, &simulation, caveat);
    if (simulation.recorder && json_object_has_member(reply, "time_us")) {
        timeline_report(recorder_timeline(simulation.recorder), request, reply);
        json_object_set_array_member(
            reply, "links",
            recorder_busiest_links(simulation.recorder, simulation.end - simulation.start));
    }
    return reply;
}

JsonObject *time_job(const Setup *setup, JsonObject *request, GError **error)
{
    const char *last_words = check_guard_prepare();
    g_autoptr(JsonObject) reply = worker_isolate(time_case, setup, request, error);
    if (!reply || !*last_words)
        return g_steal_pointer(&reply);
    g_auto(GStrv) before_site = g_strsplit(last_words, ", at ", 2);
    return meter_refusal("failed", "%s; `collsim check` shows where", before_site[0]);
}
