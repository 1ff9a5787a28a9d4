/* The alltoalls in which every block goes straight to its rank. */
#pragma once

#include "algorithms/base/algorithm.h"

/* In step i, a rank sends to the one i above and receives from the one i below. */
void coll_run_pairwise(const CollContext *ctx, const CollChoice *choice, const CollCall *call);

/* Receives from the ranks above and sends to those below, nearest first, with at most `window` of
 * each kind in flight. */
void coll_alltoall_windowed(const CollContext *ctx, const CollCall *call, int window);

/* For `scattered`, whose only parameter this is: the distances in a batch. */
extern const CollParam coll_param_scattered_batch;
int64_t coll_scattered_batch(const CollChoice *choice, int ranks);

CollCost cost_scattered(const CollChoice *choice, const CollCostArgs *p);
CollCost cost_swaps_in_rank_order(const CollChoice *choice, const CollCostArgs *p);
