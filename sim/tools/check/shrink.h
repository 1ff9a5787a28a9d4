/* Finds a smaller and plainer trial with the same kind of fault. */
#pragma once

#include "sim/check/verdict.h"
#include "sim/pool.h"

/* Fewer ranks come first, then fewer elements. It leaves the plan's ranks and counts, but keeps
 * whatever else the user fixed. */
gboolean shrink(Pool *pool, const Plan *plan, FindingKind kind, const Evidence *found,
                Evidence *smallest, GError **error);
