/* Blocks are filed by how far they have to go, in base `radix`. Round i moves those whose digit i
 * is d by d k^i ranks, in one message for each d.
 *
 * After:  MPICH's alltoall of this name, which credits Bruck and others.
 * Limits: none.
 * Cost:   ceil(log_k P) rounds of k-1 messages, each packed and unpacked.
 * Trace:  on 7 ranks, radix 3   distances 1 4 move by 1 and 2 5 by 2;  3 4 5 by 3 and 6 by 6
 */
#include "algorithms/phases/bruck.h"

enum { RADIX };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_bruck_alltoall(ctx, call, choice->values[RADIX]);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_bruck_alltoall(p, choice->values[RADIX]);
}

const CollAlgorithm coll_alltoall_k_brucks = {
    .collective = COLL_ALLTOALL,
    .name = "k_brucks",
    .summary = "route blocks by the base-k digits of their distance",
    .params = {[RADIX] = &coll_param_radix_2},
    .cost_formula = "2 C(Pn) + ceil(log_k P) (T(Pn/k) + (k-2) g(Pn/k) + 2 (k-1) C(Pn/k))",
    .cost = cost,
    .run = run,
};
