/* The neighbour exchange of an allgather, on an even number of ranks. */
#pragma once

#include "algorithms/base/algorithm.h"

/* Rank r starts with block r of `vector` and ends with all. The blocks lie side by side. */
void coll_neighbor_allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks);

CollCost cost_neighbor_allgather(const CollChoice *choice, const CollCostArgs *p);
