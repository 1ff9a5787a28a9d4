/* The reduce-scatter that Rabenseifner's reduce and allreduce share: the range halves while the
 * distance doubles, so operands stay in rank order. */
#pragma once

#include "algorithms/base/algorithm.h"
#include "algorithms/patterns/doubling.h"
#include "algorithms/patterns/fold.h"

/* The ranks of a pair reduce one half each, and the proxy collects the other. Needs pairs.
 * `inbuf` is as long as `vector`. */
void coll_fold_by_halves(const CollContext *ctx, CollFold fold, void *vector, void *inbuf,
                         int64_t count);

/* For the active ranks. Each ends with coll_halving_share(vrank, fold.active, count). */
void coll_halving_reduce_scatter(const CollContext *ctx, CollFold fold, void *vector, void *inbuf,
                                 int64_t count);

/* The way back, after which each active rank has the whole vector. */
void coll_halving_allgather(const CollContext *ctx, CollFold fold, void *vector, int64_t count);

/* Of copying the input, folding, the reduce-scatter and one way back. */
CollCost cost_rabenseifner(const CollCostArgs *p);
