/* The time job of every engine: it prepares the call, judges the run and builds the reply. */
#pragma once

#include "sim/engines/common/payload.h"
#include "sim/engines/invocation/benchmark.h"
#include "sim/timeline/timeline.h"
#include "sim/worker/jobs.h"

typedef struct {
    const Invocation *invocation;
    gboolean wants_traffic, wants_timeline;
    int *codes;           /* what each rank's function returned */
    Benchmark *benchmark; /* NULL for one call from a common start */

    /* The simulation's results. The job frees them. */
    Meter *meter;
    Timeline *timeline;
    GArray *links; /* as in a TimeReply, if the engine has any */
    double time_us, mean_time_us, busiest_link_us;
    const char *caveat;
    gboolean sent_unmetered; /* as SMPI's own collectives do */
    char *failure;
    gboolean aborted; /* the failure is an error in an MPI call, and no effect of a return code */
    gboolean late;    /* the failure is that it passed the request's deadline */
} TimedCall;

/* An engine's part: it runs timed_call_run_rank() on every rank. Fails only on bad input. */
typedef gboolean (*Simulator)(TimedCall *call, gpointer data, GError **error);

void timed_call_run_rank(int rank, const Payload *payload, void *call);

gboolean time_job_run(const Setup *setup, const TimeRequest *request, Simulator simulate,
                      gpointer data, TimeReply *reply, GError **error);
