/* Worker processes for one setup. Requests and replies are JSON objects, one a line.
 *
 * A request names its handler in "job" (see worker/serve.h). It may carry "memory", the bytes it is
 * expected to need, so that large jobs do not run side by side. Whatever way a worker ends, its
 * request gets a reply: {"died": "how it ended and what it last said"}. */
#pragma once

#include "sim/case/setup.h"

typedef struct {
    int jobs;         /* 0: one for each core */
    gboolean caching; /* keep replies under XDG_CACHE_HOME and reuse them */
    GStrv launcher;   /* words put before the worker's command, or NULL */
} PoolOptions;

static inline void pool_options_clear(PoolOptions *options)
{
    g_strfreev(options->launcher);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PoolOptions, pool_options_clear)

typedef struct Pool Pool;

/* Starts one worker at once, so that a bad platform, model or module fails here. */
Pool *pool_new(const Setup *setup, const PoolOptions *options, GError **error);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

const Setup *pool_setup(const Pool *pool);

/* What the engine says it runs with: "settings", an object of strings and numbers; "notes", an
 * array of strings for the user; and on SMPI "hosts", how many the platform has. */
JsonObject *pool_description(const Pool *pool);

/* Fails if the machine cannot hold that many ranks. */
gboolean pool_check_ranks(const Pool *pool, int ranks, GError **error);

/* The most memory that one job may need. */
gint64 pool_memory_limit(const Pool *pool);

/* A reply for each request, in their order. `activity` labels the progress line. Fails when a
 * handler returns an error. After a deferred interrupt it ends early, and some replies are NULL. */
GPtrArray *pool_run(Pool *pool, GPtrArray *requests, const char *activity, GError **error);

/* One request. */
JsonObject *pool_ask(Pool *pool, JsonObject *request, GError **error);
