/* The root talks to every rank itself. */
#pragma once

#include "algorithms/base/algorithm.h"

/* All sends at once, in rank order. */
void coll_linear_bcast(const CollContext *ctx, void *buffer, int64_t count, int root);

/* One receive at a time, from the last rank down, so any operation will do. At the root `input`
 * may be `output`. */
void coll_linear_reduce(const CollContext *ctx, const void *input, void *output, int64_t count,
                        int root);

/* Blocks go out in rank order, and empty ones not at all. Every rank that is a multiple of
 * `blocking_stride` gets a blocking send; with 0, none does. The root's `output` may be
 * MPI_IN_PLACE. */
void coll_linear_scatter(const CollContext *ctx, const void *input, const CollBlocks *blocks,
                         void *output, int root, int blocking_stride);

CollCost cost_linear_reduce(const CollCostArgs *p);
CollCost cost_linear_gather(const CollChoice *choice, const CollCostArgs *p);
CollCost cost_linear_scatter(const CollChoice *choice, const CollCostArgs *p);
