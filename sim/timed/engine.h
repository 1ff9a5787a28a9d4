/* The loggp engine: times one run of the ranks under a model. */
#pragma once

#include "algorithms/patterns/node_map.h"
#include "models/loggp.h"
#include "sim/timed/ticks.h"
#include "sim/timeline/timeline.h"
#include "sim/worker/payload.h"

/* Ways to simulate, from the fastest. One that finds it cannot give the exact result stops, and the
 * run starts over with the next. */
typedef enum {
    PACE_UNCONTENDED, /* no two messages are on one link at once */
    PACE_RUN_AHEAD,   /* a rank goes on as soon as the times it waits for are known */
    PACE_LOCKSTEP     /* all in the order of time, as a choice among messages needs */
} Pace;

typedef struct {
    const LoggpModel *model;
    int ranks;
    const CollNodeMap *node_map; /* NULL: every rank on a node of its own */
    void (*run_rank)(int rank, const Payload *payload, void *data);
    void *data;
    gboolean loaded;     /* as payload_new() takes it */
    gint64 buffer_bytes; /* likewise */
    gboolean traffic, timeline;
} LoggpRun;

static inline gboolean loggp_run_shares_nodes(const LoggpRun *run)
{
    return run->node_map && run->node_map->nodes < run->ranks;
}

typedef struct {
    RunOutcome outcome; /* the rest means something only if the run finished */
    Ticks time;
    Pace pace; /* at least the one asked for */
    Meter *meter;
    Timeline *timeline; /* if it was asked for */
    const char *caveat; /* or NULL */
} LoggpResult;

/* Ends as RUN_STOPPED if the pace does not suit the run. */
LoggpResult *loggp_attempt(const LoggpRun *run, Pace pace, GError **error);

/* Attempts until a pace suits, so `run_rank` may be called for a rank more than once. */
LoggpResult *loggp_simulate(const LoggpRun *run, GError **error);

void loggp_result_free(LoggpResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoggpResult, loggp_result_free)
