/* The timing runtime: clocks for the ranks of one run, over a Network. */
#pragma once

#include "algorithms/patterns/node_map.h"
#include "models/loggp/loggp.h"
#include "sim/engines/common/payload.h"
#include "sim/engines/timed/events.h"
#include "sim/timeline/timeline.h"

typedef struct Network Network;

typedef struct {
    const Network *network;
    const void *model; /* the network's */
    int ranks;
    const CollNodeMap *node_map; /* NULL: every rank on a node of its own */
    void (*run_rank)(int rank, const Payload *payload, void *data);
    void *data;
    gboolean loaded;     /* as payload_new() takes it */
    gint64 buffer_bytes; /* likewise */
    gboolean traffic, timeline;
    int sample; /* each draws other noise, skew and hosts from the same seed */
} TimedRun;

static inline gboolean timed_run_shares_nodes(const TimedRun *run)
{
    return run->node_map && run->node_map->nodes < run->ranks;
}

typedef struct {
    RunOutcome outcome; /* the rest means something only if the run finished */
    Ticks time;
    double mean_time; /* of the ranks, each from its own entry */
    SyncMode sync;    /* at least the one asked for */
    Meter *meter;
    Timeline *timeline; /* if it was asked for */
    const char *caveat; /* or NULL */
} TimedResult;

/* Ends as RUN_STOPPED if the sync mode does not suit the run. */
TimedResult *timed_attempt(const TimedRun *run, SyncMode sync, GError **error);

/* Attempts until a sync mode suits, so `run_rank` may be called for a rank more than once. */
TimedResult *timed_simulate(const TimedRun *run, GError **error);

void timed_result_free(TimedResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimedResult, timed_result_free)
