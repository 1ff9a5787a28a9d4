/* The rows of --plan, fitted to the job that was started. */
#pragma once

#include "sim/native/bench/plan.h"
#include "sim/native/lib/session.h"

/* Collective: rank 0 reads the file. Of BenchItem. */
GArray *planned_items(const BenchOptions *options, const CollSession *world, GError **error);

/* The job's ranks that make the call, as int: the first ones, or if the call has a ppn, so many of
 * each node. NULL if the job has no such ranks. */
GArray *planned_team(const Case *call, const CollSession *world);
