/* The worker's side of pool.h: the setup comes on standard input, then one request a line. */
#pragma once

#include "sim/case/setup.h"
#include "sim/worker/protocol.h"

/* Fills in the reply. An error ends the whole sweep, so it is for bad input, not for a bad case. */
typedef gboolean (*JobHandler)(const Setup *setup, gconstpointer request, gpointer reply,
                               GError **error);

typedef struct {
    const JobType *type;
    JobHandler handle;
    gboolean isolated; /* it runs under worker_isolate() */
} JobKind;

/* Readies the engine, and fills in the reply as far as `inputs`. */
typedef gboolean (*WorkerPrepare)(const Setup *setup, SetupReply *reply, GError **error);

/* Serves until standard input ends; `kinds` ends with an empty entry. What the algorithm prints
 * goes to standard error. Returns the exit status. */
int worker_serve(WorkerPrepare prepare, const JobKind *kinds);

/* Runs `handle` in a forked child, which leaves this process as it was. `reply` is empty but for
 * its codec. If the child dies, the reply's head says how. */
gboolean worker_isolate(JobHandler handle, const Setup *setup, gconstpointer request,
                        gpointer reply, GError **error);
