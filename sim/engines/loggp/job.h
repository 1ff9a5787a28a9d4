/* The loggp engine's side of a worker. */
#pragma once

#include "sim/worker/serve.h"

/* A WorkerPrepare and a JobHandler. */
gboolean loggp_prepare(const Setup *setup, SetupReply *reply, GError **error);
gboolean loggp_time_job(const Setup *setup, gconstpointer request, gpointer reply, GError **error);
