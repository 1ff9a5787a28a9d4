/* The time job on the timing runtime, for any network. */
#pragma once

#include "sim/case/setup.h"
#include "sim/engines/timed/engine.h"
#include "sim/worker/jobs.h"

gboolean timed_job_run(const Network *network, const void *model, const Setup *setup,
                       const TimeRequest *request, TimeReply *reply, GError **error);
