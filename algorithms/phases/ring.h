/* Blocks travel from each rank to the next, P - 1 times. An empty block is sent like any other. */
#pragma once

#include "algorithms/base/algorithm.h"

/* Reduces `vector` in place until this rank has the whole of block `own`; the next rank's is the
 * next block. With several `slices`, the ring turns once for each slice of the blocks. The receive
 * of the next step is posted before this one is waited for. The operation must commute. */
void coll_ring_reduce_scatter(const CollContext *ctx, void *vector, const CollBlocks *blocks,
                              int own, int64_t slices);

/* Starts with block `own` of `vector` and ends with all of them. */
void coll_ring_allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks, int own);

/* Its messages for a rank 0 that has all blocks already, and must not write them. */
void coll_ring_allgather_at_root(const CollContext *ctx, const void *vector,
                                 const CollBlocks *blocks);

/* One after the other, on balanced blocks. */
void coll_ring_allreduce(const CollContext *ctx, const CollCall *call, int64_t slices);
CollCost cost_ring_allreduce(const CollCostArgs *p, int64_t slices);
