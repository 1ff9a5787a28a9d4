/* Timing cases on the engine of a pool. */
#pragma once

#include "sim/case/case.h"
#include "sim/sweep/pool.h"

typedef enum { TIMING_OK, TIMING_NOT_APPLICABLE, TIMING_FAILED } TimingStatus;

extern const char *const timing_status_names[];

typedef enum {
    TIMING_TRAFFIC = 1 << 0,
    TIMING_EXPLAIN = 1 << 1,
    TIMING_TRACE = 1 << 2
} TimingExtras;

typedef struct {
    TimingStatus status;
    const char *note; /* why it is not ok, or a caveat; may be NULL */
    double time_us;
    gint64 messages;
    JsonObject *reply; /* all that the engine said; NULL if it was not asked */
} Timing;

/* A Timing for each Case of `cases`. Built-ins that do not apply are not run.
 *
 * The request is {"job": "time", "case": ..., "traffic", "explain", "trace": booleans}. The reply
 * has "status", perhaps "note", and when ok "time_us" and the counters of worker/meter.h. */
GArray *timing_run(Pool *pool, const GArray *cases, TimingExtras extras, GError **error);
