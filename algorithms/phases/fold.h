/* Between the extra ranks of a fold and their proxies. */
#pragma once

#include "algorithms/base/algorithm.h"
#include "algorithms/patterns/fold.h"

/* An extra rank sends `own`. A proxy receives from all its extra ranks at once and reduces into
 * `result`, which may be `own`. Returns where this rank's operand now lies. */
const void *coll_fold_in(const CollContext *ctx, CollFold fold, const void *own, void *result,
                         int64_t count);

/* A proxy sends `vector` to all its extra ranks at once. */
void coll_unfold(const CollContext *ctx, CollFold fold, void *vector, int64_t count);

/* For an allgather: puts the own block, and those of the extra ranks, at their places. */
void coll_fold_in_blocks(const CollContext *ctx, CollFold fold, const CollCall *call);

/* With blocking calls, one extra rank at a time: a proxy receives in `inbuf` and reduces into
 * `vector`, in rank order. Returns whether this rank is active. */
bool coll_fold_in_blocking(const CollContext *ctx, CollFold fold, void *vector, void *inbuf,
                           int64_t count);
void coll_unfold_blocking(const CollContext *ctx, CollFold fold, void *vector, int64_t count);

/* Of one way between a proxy and its extra ranks; 0 if there are none. */
double cost_fold(const CollCostArgs *p, CollFold fold, double elements);
