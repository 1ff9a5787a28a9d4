/* Running a case many times on a machine that is random, for the median and the spread. */
#pragma once

#include "sim/sweep/pool.h"
#include "sim/worker/jobs.h"

enum { MAX_SAMPLES = 100000 };

/* Whether anything on the pool's machine is random, by an option or by its platform. */
gboolean samples_differ(const Pool *pool);

/* How often each case runs. */
int samples_needed(const Pool *pool);

/* For each TimeRequest, the TimeReply of its median sample, with the spread of all; or that of the
 * first sample that was not ok. */
GArray *samples_run(Pool *pool, const GArray *requests, GError **error);
