/* Finds a smaller and plainer trial with the same kind of fault. */
#pragma once

#include "sim/tools/check/support.h"
#include "sim/tools/check/verdict.h"

/* Fewer ranks come first, then fewer elements. It leaves the plan's ranks and counts, but keeps
 * whatever else the user fixed. */
gboolean shrink(Support *support, const Plan *plan, FindingKind kind, const Counterexample *found,
                Counterexample *smallest, GError **error);
