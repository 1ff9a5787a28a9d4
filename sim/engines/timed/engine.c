#include "sim/engines/timed/engine.h"

#include "sim/engines/timed/effects.h"
#include "sim/engines/timed/processors.h"
#include "sim/engines/timed/uncontended.h"

/* When a user's function counts as endless. */
enum { PATIENCE_SECONDS = 10, SPARE_REQUESTS = 200000000, REQUESTS_PER_PAIR_OF_RANKS = 8 };

Uncontended uncontended;

static const TimedRun *current;

static void run_rank(int rank)
{
    current->run_rank(rank, processors.payload, current->data);
}

static Observer make_observer(const TimedRun *run, SyncMode sync)
{
    Observer observer = {
        .run_rank = run_rank, .advance = events_advance, .sweeps = sync == SYNC_UNCONTENDED};
    if (run->loaded) {
        observer.forbids_leftovers = TRUE;
        observer.patience = PATIENCE_SECONDS;
        observer.max_requests =
            SPARE_REQUESTS + (guint64)REQUESTS_PER_PAIR_OF_RANKS * run->ranks * run->ranks;
    }
    processors_observe_local_work(&observer);
    processors_observe_messages(&observer);
    return observer;
}

TimedResult *timed_attempt(const TimedRun *run, SyncMode sync, GError **error)
{
    MachineTraits machine = run->network->traits(run);
    sync = machine.effects.serial_exchange > 0 ? SYNC_LOCKSTEP : MAX(sync, machine.fastest_sync);
    g_autoptr(TimedResult) result = g_new0(TimedResult, 1);
    result->sync = sync;
    result->meter = meter_new(run->ranks, run->traffic);
    result->timeline = run->timeline ? timeline_new(run->ranks) : NULL;
    g_autoptr(Payload) payload = payload_new(result->meter, run->loaded, run->buffer_bytes, error);
    if (!payload)
        return NULL;
    g_autofree Ticks *clocks = g_new0(Ticks, run->ranks);
    g_autofree UncontendedRank *links =
        sync == SYNC_UNCONTENDED ? g_new0(UncontendedRank, run->ranks) : NULL;
    current = run;
    processors =
        (Processors){machine,
                     clocks,
                     payload,
                     result->meter,
                     result->timeline,
                     1 / memory_speedup(&machine.effects.memory, (gint64)payload->buffer_bytes)};
    uncontended = (Uncontended){.ranks = links, .must_yield = -1};

    Observer observer = make_observer(run, sync);
    events_open(sync);
    gboolean intra_node = machine.has_intra_node_costs && timed_run_shares_nodes(run);
    message_costs_open(run->network, intra_node ? run->node_map->node_of : NULL);
    protocol_open(run->network);
    effects_open(run, &machine.effects);
    run->network->open(run);
    runtime_run(&observer, run->ranks, &result->outcome);
    run->network->close();
    effects_close();
    events_close();
    if (uncontended.unchecked > 0 && result->outcome.end == RUN_FINISHED)
        result->outcome.end = RUN_STOPPED;

    for (int rank = 0; rank < run->ranks; rank++)
        result->time = MAX(result->time, clocks[rank]);
    result->caveat = payload_caveat(payload);
    return g_steal_pointer(&result);
}

TimedResult *timed_simulate(const TimedRun *run, GError **error)
{
    TimedResult *result = timed_attempt(run, SYNC_UNCONTENDED, error);
    while (result && result->outcome.end == RUN_STOPPED) {
        SyncMode next = result->sync + 1;
        timed_result_free(result);
        result = timed_attempt(run, next, error);
    }
    return result;
}

void timed_result_free(TimedResult *result)
{
    g_clear_pointer(&result->timeline, timeline_free);
    meter_free(result->meter);
    g_free(result);
}
