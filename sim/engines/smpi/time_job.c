/* Times one case on SMPI. */
#include "sim/engines/smpi/jobs.h"

#include <simgrid/engine.h>
#include <xbt/config.h>

#include "models/support/units.h"
#include "sim/engines/common/crowding.h"
#include "sim/engines/invocation/set_up.h"
#include "sim/engines/invocation/time_job.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/settings.h"
#include "sim/engines/smpi/check_guard.h"
#include "sim/engines/smpi/pmpi/leftovers.h"
#include "sim/engines/smpi/pmpi/one_queue.h"
#include "sim/engines/smpi/pmpi/recorder.h"
#include "sim/engines/smpi/pmpi/simulation.h"
#include "sim/engines/smpi/sparse_copies.h"
#include "sim/support/caveats.h"
#include "sim/worker/serve.h"

/* SimGrid scans all of SMPI's eager messages in flight whenever one arrives. */
enum { MAX_EAGER_RANKS = 8192 };

typedef struct {
    TimedCall *call;
    const Payload *payload;
} Ranks;

static void run_rank(int rank, void *data)
{
    const Ranks *ranks = data;
    if (rank == 0 && ranks->call->invocation->call.loaded)
        check_guard_start(G_MAXINT);
    timed_call_run_rank(rank, ranks->payload, ranks->call);
}

void set_up_end(void)
{
    const SimulatedRank *self = simulation_self();
    Simulation *simulation = self->simulation;
    simulation_gather();
    if (self->rank == 0) {
        const Ranks *ranks = simulation->data;
        simulation->start = simgrid_get_clock();
        meter_restart(simulation->payload->meter);
        if (simulation->recorder)
            simulation->recorder =
                recorder_new(ranks->call->invocation->node_map, simulation->ranks);
    }
    simulation_gather();
}

static const char *limit_eager_sends(const Setup *setup, int ranks)
{
    if (ranks <= MAX_EAGER_RANKS || setup_get(setup, EAGER_LIMIT_KEY) ||
        sg_cfg_get_int(EAGER_LIMIT_KEY) == 0)
        return NULL;
    sg_cfg_set_int(EARLY_DEPARTURE_KEY, 0);
    sg_cfg_set_int(EAGER_LIMIT_KEY, 0);
    return "eager sends were off, which changes the model: above 8192 ranks SimGrid needs "
           "quadratic time for them; --eager-limit keeps them on";
}

static const char *node_caveats(const TimedCall *timed)
{
    const NodeModel *node = &effects_enabled()->node;
    gboolean may_lose_ports = machine_file()->has_profiles && node_get(node, NODE_PORTS, 1) > 1;
    return caveats_join(crowding_caveat(node, timed->invocation->node_map),
                        may_lose_ports ? "a bandwidth profile sets what all of a link's ports "
                                         "carry together; collsim/ports does not multiply it"
                                       : NULL);
}

static double mean_seconds(const Simulation *simulation)
{
    double sum = 0;
    for (int rank = 0; rank < simulation->ranks; rank++)
        sum += simulation->of_rank[rank].end - simulation->start;
    return sum / simulation->ranks;
}

static gboolean simulate(TimedCall *timed, gpointer setup, GError **error)
{
    const Case *call = &timed->invocation->call;
    timed->meter = meter_new(call->ranks, timed->wants_traffic);
    g_autoptr(Payload) payload = payload_new(timed->meter, call->loaded,
                                             invocation_largest_buffer(timed->invocation), error);
    if (!payload)
        return FALSE;
    if (call->loaded)
        sparse_copies_enable();
    gboolean has_node = node_is_described(&effects_enabled()->node);
    const char *caveat = has_node ? NULL : limit_eager_sends(setup, call->ranks);
    if (!has_node && !call->loaded && !timed->wants_timeline)
        one_queue_try(payload->largest_buffer);
    Simulation simulation = {.ranks = call->ranks,
                             .mapping = call->mapping,
                             .rank_main = run_rank,
                             .data = &(Ranks){timed, payload},
                             .payload = payload,
                             .has_node = has_node};
    if (timed->wants_timeline)
        simulation.recorder = recorder_new(timed->invocation->node_map, call->ranks);
    simulation_run(&simulation, setup);
    timed->sent_unmetered = simulation.transfers > 0;
    double seconds = simulation.end - simulation.start;
    timed->time_us = units_microseconds(seconds);
    timed->mean_time_us = units_microseconds(mean_seconds(&simulation));
    if (simulation.bypassed_node)
        caveat = "the messages inside SMPI's own calls, such as its collectives, were timed "
                 "without the node";
    timed->caveat =
        caveats_join(caveats_join(caveat, payload_caveat(payload)), node_caveats(timed));
    timed->failure = simulation.failure ? simulation.failure : leftovers_describe(&simulation);
    timed->aborted = simulation.error_class != MPI_SUCCESS;
    if (simulation.recorder) {
        timed->timeline = recorder_timeline(simulation.recorder);
        timed->links = recorder_busiest_links(simulation.recorder, seconds);
    }
    return TRUE;
}

static gboolean time_case(const Setup *setup, gconstpointer request, gpointer reply, GError **error)
{
    return time_job_run(setup, request, simulate, (gpointer)setup, reply, error);
}

static gboolean isolate(const Setup *setup, gconstpointer request, TimeReply *reply, GError **error)
{
    one_queue_reset();
    if (!worker_isolate(time_case, setup, request, reply, error))
        return FALSE;
    if (!one_queue_was_abandoned())
        return TRUE;
    reply_clear(reply);
    *reply = (TimeReply){.head.codec = &time_job.reply};
    return worker_isolate(time_case, setup, request, reply, error);
}

typedef struct {
    const Setup *setup;
    const TimeRequest *request;
} Order;

static gboolean time_guarded(gconstpointer data, TimeReply *reply, GError **error)
{
    const Order *order = data;
    const char *last_words = check_guard_prepare();
    if (!isolate(order->setup, order->request, reply, error))
        return FALSE;
    if (*last_words) {
        g_auto(GStrv) before_site = g_strsplit(last_words, ", at ", 2);
        g_autofree char *note = g_strconcat(
            before_site[0],
            check_guard_ending() == ENDED_UNSUPPORTED ? NULL : "; `collsim check` shows where",
            NULL);
        reply_clear(reply);
        *reply = (TimeReply){
            .head.codec = &time_job.reply, .status = TIMING_FAILED, .note = g_intern_string(note)};
    }
    return TRUE;
}

gboolean smpi_time_job(const Setup *setup, gconstpointer request, gpointer reply, GError **error)
{
    return set_up_leave_out(time_guarded, &(Order){setup, request}, reply, error);
}
