/* A power of `radix` ranks, each standing for a run of up to `radix`, swap whole vectors in groups.
 * Every member reduces them in the same order, so that all end with the same bits.
 *
 * After:  MPICH's allreduce of this name, as it runs for floating-point types.
 * Limits: none.
 * Cost:   log_k P rounds of k-1 whole vectors and a copy, and up to 2(k-1) vectors to fold.
 * Trace:  on 7 ranks, radix 3   fold 0>2 1>2 3>5 4>5;  {2 5 6};  unfold 2>1 2>0 5>4 5>3
 */
#include "algorithms/phases/exchange.h"

enum { RADIX, SINGLE_PHASE_RECV };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    coll_exchange_in_place(ctx, coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_RUNS),
                           call->recv, call->count, !choice->values[SINGLE_PHASE_RECV]);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_exchange_in_place(p, coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_RUNS));
}

const CollAlgorithm coll_allreduce_recexch = {
    .collective = COLL_ALLREDUCE,
    .name = "recexch",
    .summary = "fold runs of ranks to a power of k, and swap whole vectors in groups of k",
    .params = {[RADIX] = &coll_param_radix_2, [SINGLE_PHASE_RECV] = &coll_param_single_phase_recv},
    .logarithmic = true,
    .cost_formula = COST_EXCHANGE_IN_PLACE,
    .cost = cost,
    .run = run,
};
