/* Worker processes for one setup. Whatever way a worker ends, its request gets a reply. */
#pragma once

#include "sim/case/setup.h"
#include "sim/worker/protocol.h"

typedef struct {
    int jobs;         /* 0: one for each core */
    gboolean caching; /* keep replies under XDG_CACHE_HOME and reuse them */
    GStrv launcher;   /* words put before the worker's command, or NULL */
    int samples;      /* how often timing_run() runs each case; 0 stands for 1 */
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
const SetupReply *pool_description(const Pool *pool);
int pool_samples(const Pool *pool);

/* The "settings" of a result: a new object with the engine's, and how the ranks lay on nodes. */
JsonObject *pool_settings(const Pool *pool, Mapping mapping);

/* Fails if the machine cannot hold that many ranks. */
gboolean pool_check_ranks(const Pool *pool, int ranks, Mapping mapping, GError **error);

/* The most memory that one job may need. */
gint64 pool_memory_limit(const Pool *pool);

/* A reply for each of the job's requests, in their order. `activity` labels the progress line.
 * Fails when a handler does. After a deferred interrupt it ends early, and some are empty. */
GArray *pool_run(Pool *pool, const JobType *type, gpointer requests, guint n_requests,
                 const char *activity, GError **error);

/* One request. The caller clears the reply. */
gboolean pool_ask(Pool *pool, const JobType *type, gpointer request, gpointer reply,
                  GError **error);
