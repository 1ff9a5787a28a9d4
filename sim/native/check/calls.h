/* The calls that are tried on one collective and rank count. */
#pragma once

#include "sim/decision/forced.h"
#include "sim/native/check/call.h"

/* No buffer is larger, so that a rank needs some hundred MiB at most. */
enum { CALLS_BUFFER_BYTES = 48 << 20 };

typedef struct {
    GArray *counts;   /* gint64; NULL for the sweep's own */
    gint64 max_bytes; /* of a block, for the sweep's own counts */
    guint types, ops; /* a bit for each that is wanted */
    gboolean uniform_types;
} CallLimits;

/* Of LiveCall, by rising size. It is thinner for a forced algorithm, which has no thresholds, and
 * lacks the calls that the library does not offer that algorithm for. */
GArray *calls_sweep(const CallLimits *limits, const Forced *forced, CollCollective collective,
                    int ranks);

/* Calls like `call` but simpler, the simplest first. */
GArray *calls_simpler(const LiveCall *call, const Forced *forced);

gboolean calls_offered(const Forced *forced, const LiveCall *call);
