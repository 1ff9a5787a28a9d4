/* For the active ranks of a fold: in each round, every member of a k-nomial group sends the range
 * that it holds to the others. */
#pragma once

#include "algorithms/patterns/partition.h"
#include "algorithms/phases/fold.h"

/* As in UCC: a round waits only for its receives, and the sends join `sends`. `after_scatter`,
 * nothing goes back to a rank that it passed through in the k-nomial scatter. */
void coll_knomial_allgather(const CollContext *ctx, const CollPartition *partition, void *vector,
                            bool after_scatter, CollBatch *sends);

/* As in MPICH's recursive exchange: a round waits for its sends too. With `two_rounds`, the
 * receives of two are posted, and their sends awaited, together. */
void coll_recexch_allgather(const CollContext *ctx, const CollPartition *partition, void *vector,
                            bool two_rounds);

/* Of either with a block for each rank, and of the fold around it. */
CollCost cost_knomial_allgather(const CollCostArgs *p, CollFold fold);
#define COST_KNOMIAL_ALLGATHER                                                                     \
    "C(n) + sum(i=0..log_k P-1) (T(k^i n) + (k-2) g(k^i n)), and T(n) + T(Pn) with extra ranks"
