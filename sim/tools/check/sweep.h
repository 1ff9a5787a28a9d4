/* Checks algorithms over a plan, and shrinks what fails. */
#pragma once

#include "sim/sweep/pool.h"
#include "sim/tools/check/verdict.h"

/* Fills in each Verdict of `verdicts`; after a deferred interrupt, with what it has. */
gboolean check_sweep(Pool *pool, const Plan *plan, GArray *verdicts, GError **error);
