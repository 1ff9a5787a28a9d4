/* A ring reduce-scatter in both directions at once: the first half of each block travels upwards
 * and the second downwards. With no more elements than ranks, all go upwards. The operation must
 * commute. */
#pragma once

#include "algorithms/base/algorithm.h"

/* Leaves this rank's block in `output`, which may lie within `input` if `overlapping`. */
void coll_two_way_reduce_scatter(const CollContext *ctx, const void *input,
                                 const CollBlocks *blocks, void *output, bool overlapping);
double cost_two_way_steps(const CollCostArgs *p, double block);

void coll_run_two_way_ring(const CollContext *ctx, const CollChoice *choice, const CollCall *call);
CollCost cost_two_way_ring(const CollChoice *choice, const CollCostArgs *p);
#define COST_TWO_WAY_RING "(P-1) max(T(n/2) + R(n/2), 2 g(n/2), R(n))"
