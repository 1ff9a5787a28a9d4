/* What reduce_scatter and reduce_scatter_block share. All of it takes blocks of any lengths. */
#pragma once

#include "algorithms/base/algorithm.h"

/* Runs `reduce` on all blocks together. Returns the result on rank 0, in scratch that the caller
 * frees, and NULL on the others. */
void *coll_reduce_all_blocks(const CollContext *ctx, const CollChoice *reduce,
                             const CollCall *call);

/* Halves the blocks at distances Q/2, Q/4, ... 1. Empty messages are left out. The operation must
 * commute. */
void coll_run_recursive_halving(const CollContext *ctx, const CollChoice *choice,
                                const CollCall *call);
CollCost cost_recursive_halving(const CollChoice *choice, const CollCostArgs *p);
#define COST_RECURSIVE_HALVING                                                                     \
    "C(Pn + n) + sum(i=1..lg Q) T(Pn/2^i) + R(Pn - n) + [T(Pn) + R(Pn) + T(n)]"

/* Halves the blocks at distances 1, 2, ... Q/2, which keeps operands in order. That leaves vrank i
 * with the blocks of the vrank whose bits are those of i reversed. */
void coll_run_butterfly(const CollContext *ctx, const CollChoice *choice, const CollCall *call);
CollCost cost_butterfly(const CollChoice *choice, const CollCostArgs *p);

/* The same for equal blocks on a power of two. The blocks are put in reversed order beforehand,
 * so each rank ends with its own. */
void coll_run_sorted_butterfly(const CollContext *ctx, const CollCall *call);

/* Groups of 1, 2, 4, ... ranks swap all blocks but their own group's. Keeps operands in order. */
void coll_run_complement_doubling(const CollContext *ctx, const CollChoice *choice,
                                  const CollCall *call);
CollCost cost_complement_doubling(const CollChoice *choice, const CollCostArgs *p);
