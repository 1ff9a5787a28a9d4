#include "sim/engines/timed/engine.h"

#include "sim/engines/common/crowding.h"
#include "sim/engines/invocation/set_up.h"
#include "sim/engines/timed/cores.h"
#include "sim/engines/timed/effects.h"
#include "sim/engines/timed/processors.h"
#include "sim/engines/timed/uncontended.h"
#include "sim/support/caveats.h"

/* When a user's function counts as endless. */
enum { PATIENCE_SECONDS = 10, SPARE_REQUESTS = 200000000, REQUESTS_PER_PAIR_OF_RANKS = 8 };

Uncontended uncontended;

static const TimedRun *current;

typedef struct {
    TimedResult *result;
    double mean_entry;
    int ranks_set_up;
    Ticks deadline; /* of the timed call */
} Progress;

static Progress attempt;

static void run_rank(int rank)
{
    current->run_rank(rank, processors.payload, current->data);
}

static Observer make_observer(const TimedRun *run, SyncMode sync)
{
    Observer observer = {.run_rank = run_rank,
                         .advance = events_advance,
                         .sweeps = sync == SYNC_UNCONTENDED,
                         .node_of = run->node_map ? run->node_map->node_of : NULL};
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

static SyncMode fastest_sync(const TimedRun *run, const MachineTraits *machine)
{
    if (machine->effects.serial_exchange > 0)
        return SYNC_LOCKSTEP;
    return protocol_card_gap(run, machine) > 0 ? SYNC_RUN_AHEAD : machine->fastest_sync;
}

/* Each rank enters at an evenly drawn time within the skew, and the first at 0. Returns their mean.
 */
static double enter_skewed(int ranks, double skew, GRand *random)
{
    g_autofree double *shares = g_new(double, ranks);
    double first = 1, sum = 0;
    for (int rank = 0; rank < ranks; rank++) {
        shares[rank] = g_rand_double(random);
        first = MIN(first, shares[rank]);
    }
    for (int rank = 0; rank < ranks; rank++) {
        processors.clocks[rank] = ticks_from_seconds(skew * (shares[rank] - first));
        if (processors.timeline)
            timeline_add_span(processors.timeline, rank, SPAN_LATE, processors.clocks[rank], 0,
                              TIMELINE_NONE);
        sum += (double)processors.clocks[rank];
    }
    return sum / ranks;
}

/* Everything is as at time 0. */
static void open_machine(void)
{
    const TimedRun *run = current;
    const MachineTraits *machine = &processors.machine;
    if (processors.noise.random)
        g_rand_set_seed_array(processors.noise.random, (guint32[]){machine->seed, run->sample}, 2);
    processors.timeline = attempt.result->timeline =
        run->timeline ? timeline_new(run->ranks) : NULL;
    attempt.mean_entry =
        machine->skew > 0 ? enter_skewed(run->ranks, machine->skew, processors.noise.random) : 0;
    events_open(attempt.result->sync);
    message_costs_open(run, machine);
    protocol_open(run, machine, processors.noise);
    effects_open(run, &machine->effects);
    run->network->open(run);
    hosts_open(run, machine);
    if (node_is_described(&machine->effects.node) && timed_run_shares_nodes(run))
        cores_open(run->ranks);
}

static void close_machine(void)
{
    cores_close();
    hosts_close();
    current->network->close();
    effects_close();
    protocol_close();
    events_close();
}

void set_up_end(void)
{
    attempt.ranks_set_up++;
    runtime_suspend();
}

static gboolean advance_past_set_up(void)
{
    if (events_advance())
        return TRUE;
    int ranks = current->ranks;
    if (attempt.ranks_set_up < ranks)
        return FALSE;
    attempt.ranks_set_up = 0;
    close_machine();
    TimedResult *result = attempt.result;
    g_clear_pointer(&result->timeline, timeline_free);
    meter_restart(result->meter);
    result->outcome.made_communicators = result->outcome.called_collectives = FALSE;
    memset(processors.clocks, 0, ranks * sizeof *processors.clocks);
    if (uncontended.ranks)
        memset(uncontended.ranks, 0, ranks * sizeof *uncontended.ranks);
    ticks_deadline.time = attempt.deadline;
    open_machine();
    for (int rank = 0; rank < ranks; rank++)
        runtime_resume(rank);
    return TRUE;
}

static void simulate(const TimedRun *run, TimedResult *result)
{
    Observer observer = make_observer(run, result->sync);
    current = run;
    attempt = (Progress){result, .deadline = ticks_deadline.time};
    if (set_up_comes_first()) {
        observer.advance = advance_past_set_up;
        ticks_deadline.time = TICKS_LIMIT;
    }
    open_machine();
    runtime_run(&observer, run->ranks, &result->outcome);
    close_machine();
}

static const char *caveat_of(const TimedRun *run, const RunOutcome *outcome, const Payload *payload)
{
    const char *all = caveats_join(
        payload_caveat(payload), crowding_caveat(&processors.machine.effects.node, run->node_map));
    if (outcome->made_communicators)
        all = caveats_join(all, "the time to make communicators is left out");
    if (outcome->called_collectives)
        all = caveats_join(all, "collectives that the function calls ran as collsim's own "
                                "fixed choice of algorithms");
    return all;
}

TimedResult *timed_attempt(const TimedRun *run, SyncMode sync, GError **error)
{
    MachineTraits machine = run->network->traits(run);
    sync = MAX(sync, fastest_sync(run, &machine));
    g_autoptr(TimedResult) result = g_new0(TimedResult, 1);
    result->sync = sync;
    result->meter = meter_new(run->ranks, run->traffic);
    g_autoptr(Payload) payload = payload_new(result->meter, run->loaded, run->buffer_bytes, error);
    if (!payload)
        return NULL;
    g_autofree Ticks *clocks = g_new0(Ticks, run->ranks);
    g_autofree UncontendedRank *links =
        sync == SYNC_UNCONTENDED ? g_new0(UncontendedRank, run->ranks) : NULL;
    g_autoptr(GRand) random =
        machine.skew > 0 || machine.noise > 0 ? g_rand_new_with_seed(0) : NULL;
    processors =
        (Processors){machine, clocks, payload, result->meter, NULL, {machine.noise, random}};
    uncontended = (Uncontended){.ranks = links, .must_yield = -1};
    simulate(run, result);
    if (uncontended.unchecked > 0 && result->outcome.end == RUN_FINISHED)
        result->outcome.end = RUN_STOPPED;

    for (int rank = 0; rank < run->ranks; rank++) {
        result->time = MAX(result->time, clocks[rank]);
        result->mean_time += (double)clocks[rank];
    }
    result->mean_time = result->mean_time / run->ranks - attempt.mean_entry;
    result->caveat = caveat_of(run, &result->outcome, payload);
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
