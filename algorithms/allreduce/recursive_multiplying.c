/* The first K ranks, a power of `radix`, swap whole vectors in groups. Every later rank reports to
 * the one whose number it has modulo K, and gets the result from it.
 *
 * After:  MPICH's allreduce of this name.
 * Limits: the fold joins distant ranks, so the operation must commute.
 * Cost:   log_k P rounds of k-1 whole vectors and a copy, and up to 2(k-1) vectors to fold.
 * Trace:  on 7 ranks, radix 3   fold 3>0 6>0 4>1 5>2;  {0 1 2};  unfold 0>3 0>6 1>4 2>5
 */
#include "algorithms/phases/exchange.h"

enum { RADIX };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    coll_exchange_in_place(ctx, coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_STRIDES),
                           call->recv, call->count, false);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_exchange_in_place(p, coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_STRIDES));
}

const CollAlgorithm coll_allreduce_recursive_multiplying = {
    .collective = COLL_ALLREDUCE,
    .name = "recursive_multiplying",
    .summary = "fold onto the first power of k ranks, and swap whole vectors in groups of k",
    .params = {[RADIX] = &coll_param_radix_2},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = COST_EXCHANGE_IN_PLACE,
    .cost = cost,
    .run = run,
};
