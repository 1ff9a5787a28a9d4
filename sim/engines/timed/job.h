/* The time job on the timing runtime, for any network. */
#pragma once

#include "sim/case/setup.h"
#include "sim/engines/invocation/time_job.h"
#include "sim/engines/timed/engine.h"

typedef struct {
    const Network *network;
    const void *model;
    void (*add_results)(TimedCall *call); /* optional: what the network knows of a finished run */
} TimedEngine;

gboolean timed_job_run(const TimedEngine *engine, const Setup *setup, const TimeRequest *request,
                       TimeReply *reply, GError **error);
