/* The alltoall that routes each block by the digits of its distance round the ring. */
#pragma once

#include "algorithms/base/algorithm.h"

void coll_bruck_alltoall(const CollContext *ctx, const CollCall *call, int64_t radix);
CollCost cost_bruck_alltoall(const CollCostArgs *p, int64_t radix);
