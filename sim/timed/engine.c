#include "sim/timed/engine.h"

#include "sim/timed/processors.h"
#include "sim/timed/uncontended.h"

/* When a user's function counts as endless. */
enum { PATIENCE_SECONDS = 10, SPARE_REQUESTS = 200000000, REQUESTS_PER_PAIR_OF_RANKS = 8 };

Uncontended uncontended;

static const LoggpRun *current;

static void run_rank(int rank)
{
    current->run_rank(rank, processors.payload, current->data);
}

static Observer make_observer(const LoggpRun *run, Pace pace)
{
    Observer observer = {
        .run_rank = run_rank, .advance = network_advance, .sweeps = pace == PACE_UNCONTENDED};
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

static Pace fastest_pace(const LoggpRun *run)
{
    if (run->model->effects.serial_exchange > 0)
        return PACE_LOCKSTEP;
    return loggp_run_shares_nodes(run) ? PACE_RUN_AHEAD : PACE_UNCONTENDED;
}

LoggpResult *loggp_attempt(const LoggpRun *run, Pace pace, GError **error)
{
    pace = MAX(pace, fastest_pace(run));
    g_autoptr(LoggpResult) result = g_new0(LoggpResult, 1);
    result->pace = pace;
    result->meter = meter_new(run->ranks, run->traffic);
    result->timeline = run->timeline ? timeline_new(run->ranks) : NULL;
    g_autoptr(Payload) payload = payload_new(result->meter, run->loaded, run->buffer_bytes, error);
    if (!payload)
        return NULL;
    g_autofree Ticks *clocks = g_new0(Ticks, run->ranks);
    g_autofree UncontendedRank *links =
        pace == PACE_UNCONTENDED ? g_new0(UncontendedRank, run->ranks) : NULL;
    current = run;
    processors = (Processors){
        run->model,
        pace,
        clocks,
        payload,
        result->meter,
        result->timeline,
        1 / memory_speedup(&run->model->effects.memory, (gint64)payload->buffer_bytes)};
    uncontended = (Uncontended){.ranks = links, .must_yield = -1};

    Observer observer = make_observer(run, pace);
    network_open(run, pace);
    runtime_run(&observer, run->ranks, &result->outcome);
    network_close();
    if (uncontended.unchecked > 0 && result->outcome.end == RUN_FINISHED)
        result->outcome.end = RUN_STOPPED;

    for (int rank = 0; rank < run->ranks; rank++)
        result->time = MAX(result->time, clocks[rank]);
    result->caveat = payload_caveat(payload);
    return g_steal_pointer(&result);
}

LoggpResult *loggp_simulate(const LoggpRun *run, GError **error)
{
    LoggpResult *result = loggp_attempt(run, PACE_UNCONTENDED, error);
    while (result && result->outcome.end == RUN_STOPPED) {
        Pace next = result->pace + 1;
        loggp_result_free(result);
        result = loggp_attempt(run, next, error);
    }
    return result;
}

void loggp_result_free(LoggpResult *result)
{
    g_clear_pointer(&result->timeline, timeline_free);
    meter_free(result->meter);
    g_free(result);
}
