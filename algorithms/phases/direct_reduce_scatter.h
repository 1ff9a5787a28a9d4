/* The reduce-scatters that read their input where it lies. They take blocks of any lengths, and
 * the operation must commute. */
#pragma once

#include "algorithms/base/algorithm.h"

/* In step i, a rank sends its operand for the rank i above straight there. */
void coll_run_pairwise_reduce_scatter(const CollContext *ctx, const CollChoice *choice,
                                      const CollCall *call);
CollCost cost_pairwise_reduce_scatter(const CollChoice *choice, const CollCostArgs *p);
#define COST_PAIRWISE_REDUCE_SCATTER "C(n) + (P-1) (T(n) + R(n))"

/* The k-nomial groups share out the blocks, the widest group first. The first parameter is the
 * radix. */
void coll_run_knomial_reduce_scatter(const CollContext *ctx, const CollChoice *choice,
                                     const CollCall *call);
CollCost cost_knomial_reduce_scatter(const CollChoice *choice, const CollCostArgs *p);
#define COST_KNOMIAL_REDUCE_SCATTER                                                                \
    "sum(i=1..log_k P) (T(Pn/k^i) + (k-2) g(Pn/k^i)) + R(Pn - n), "                                \
    "and T(Pn) + R(Pn) + T(n) with extra ranks"
