/* The worker's side of pool.h: the setup comes on standard input, then one request a line. */
#pragma once

#include "sim/case/setup.h"

/* Returns the reply. An error ends the whole sweep, so it is for bad input, not for a bad case. */
typedef JsonObject *(*JobHandler)(const Setup *setup, JsonObject *request, GError **error);

typedef struct {
    const char *name;
    JobHandler handle;
} JobKind;

/* Readies the engine and returns its pool_description(). That has "inputs", a digest of the files
 * it read, if replies depend on any. */
typedef JsonObject *(*WorkerPrepare)(const Setup *setup, GError **error);

/* Serves until standard input ends; `kinds` ends with an empty entry. What the algorithm prints
 * goes to standard error. Returns the exit status. */
int worker_serve(WorkerPrepare prepare, const JobKind *kinds);

/* Runs `handle` in a forked child, which leaves this process as it was. If the child ends without
 * a reply, the reply is {"died": "how it ended and what it last said"}. */
JsonObject *worker_isolate(JobHandler handle, const Setup *setup, JsonObject *request,
                           GError **error);

/* Whether `reply` carries a handler's error, which then goes to `error`. */
gboolean worker_reply_is_error(JsonObject *reply, GError **error);
