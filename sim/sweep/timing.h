/* Timing cases on the engine of a pool. */
#pragma once

#include "sim/sweep/pool.h"
#include "sim/worker/jobs.h"

extern const char *const timing_status_names[];

/* A TimeReply for each Case of `cases`, which under the pool's samples is their median.
 * Built-ins that do not apply are not run. */
GArray *timing_run(Pool *pool, const GArray *cases, TimingExtras extras, GError **error);

/* The same without printing their caveats, for runs that the user did not ask for. */
GArray *timing_run_quietly(Pool *pool, const GArray *cases, TimingExtras extras, GError **error);

/* Says what timing_run() would, if the call lies beyond the platform's validated range. */
void timing_note_extrapolation(const Pool *pool, const Case *call);
