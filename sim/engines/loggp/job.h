/* The loggp engine's side of a worker. */
#pragma once

#include "sim/case/setup.h"

/* A WorkerPrepare and a JobHandler. */
JsonObject *loggp_prepare(const Setup *setup, GError **error);
JsonObject *loggp_time_job(const Setup *setup, JsonObject *request, GError **error);
