/* An allgather with a binomial tree for each block, far hops first. */
#pragma once

#include "algorithms/base/algorithm.h"

/* Rank r starts with block r of `vector` and ends with all. Empty blocks are not sent. */
void coll_sparbit_allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks);

CollCost cost_sparbit_allgather(const CollChoice *choice, const CollCostArgs *p);
