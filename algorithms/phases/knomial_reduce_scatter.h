/* UCC's k-nomial reduce-scatter of one vector, for the ranks of a core of pairs. */
#pragma once

#include "algorithms/base/algorithm.h"
#include "algorithms/patterns/core.h"

/* Leaves this rank's coll_knomial_share() of the result at its place in `vector`, which may be
 * `input`. With `final_copy` the reductions run in scratch, and the share is copied from there.
 * Operands stay in rank order. */
void coll_knomial_reduce_scatter(const CollContext *ctx, CollCore core, const void *input,
                                 void *vector, int64_t count, bool final_copy);

/* Its messages, or those of the way back. */
double cost_knomial_phase(const CollPricing *p, int core, int radix, double elements);
