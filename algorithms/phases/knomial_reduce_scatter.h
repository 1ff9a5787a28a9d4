/* The reduce-scatters of one vector in k-nomial groups, the nearest group first. */
#pragma once

#include "algorithms/patterns/partition.h"
#include "algorithms/phases/fold.h"

/* As in UCC, for the active ranks: leaves this rank's coll_knomial_share() of the result at its
 * place in `vector`, which may be `input`. With `final_copy` the reductions run in scratch, and the
 * share is copied from there. Operands stay in rank order. */
void coll_knomial_reduce_scatter(const CollContext *ctx, CollFold fold, const void *input,
                                 void *vector, int64_t count, bool final_copy);

/* Its messages, or those of the way back. */
double cost_knomial_phase(const CollCostArgs *p, CollFold fold, double elements);

/* As in MPICH, for all ranks: folds, and then meets one peer at a time. Each active rank is left
 * with its part of `vector` reduced. The operation must commute. */
void coll_recexch_reduce_scatter(const CollContext *ctx, const CollPartition *partition,
                                 void *vector);

/* With a copy of the input, and one way back among the active ranks. */
CollCost cost_recexch_reduce_scatter(const CollCostArgs *p, CollFold fold);
