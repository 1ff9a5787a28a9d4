/* Groups of `radix` ranks swap whole vectors, at distances 1, k, k^2, ... Every member reduces them
 * in the same order, so that all end with the same bits.
 *
 * After:  UCC's TL/UCP allreduce of this name.
 * Limits: none. A non-commutative operation costs the last member of a group a copy.
 * Cost:   log_k P rounds of k-1 whole vectors, and two more for a pair of the fold.
 * Trace:  on 7 ranks, radix 3   fold 1>0;  {0 2 3} {4 5 6};  {0 4} {2 5} {3 6};  unfold 0>1
 */
#include "algorithms/phases/exchange.h"

enum { RADIX };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollFold fold = coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_PAIRS);
    coll_exchange_between_buffers(ctx, fold, coll_input(call), call->recv, call->count);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_exchange(p, coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_PAIRS), p->count);
}

const CollAlgorithm coll_allreduce_knomial = {
    .collective = COLL_ALLREDUCE,
    .name = "knomial",
    .summary = "swap whole vectors in groups of k",
    .params = {[RADIX] = &coll_param_radix},
    .logarithmic = true,
    .cost_formula = COST_EXCHANGE ", and 2 T(n) + R(n) with extra ranks",
    .cost = cost,
    .run = run,
};
