/* Groups of `radix` ranks, then of radix^2, ... send each other all the blocks they have. Ranks
 * that the groups leave over hand their block to a neighbour and get the result back.
 *
 * After:  UCC's TL/UCP allgather of this name. A round waits only for its receives.
 * Limits: none.
 * Cost:   log_k P rounds of k-1 messages, and all blocks once more for a pair of the fold.
 * Trace:  on 7 ranks, radix 3   fold 1>0;  {0 2 3} {4 5 6};  {0 4} {2 5} {3 6};  unfold 0>1
 */
#include "algorithms/phases/knomial_allgather.h"

enum { RADIX };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollSpread spread = {
        .core = coll_core(ctx->size, choice->values[RADIX], COLL_CORE_PAIRS),
        .blocks = coll_call_blocks(ctx, call),
        .dealing = COLL_DEAL_RANK_BLOCKS,
        .order = COLL_DOWNWARDS,
        .awaiting = COLL_AWAIT_SENDS_LAST,
    };
    coll_collect_blocks(ctx, spread.core, call);
    coll_spread(ctx, &spread, call->recv);
}

static CollCost cost(const CollChoice *choice, const CollPricing *p)
{
    return cost_spread_blocks(p, coll_core(p->ranks, choice->values[RADIX], COLL_CORE_PAIRS));
}

const CollAlgorithm coll_allgather_knomial = {
    .collective = COLL_ALLGATHER,
    .name = "knomial",
    .summary = "swap all held so far in growing groups of k",
    .params = {[RADIX] = &coll_param_radix},
    .logarithmic = true,
    .cost_formula = COST_SPREAD_BLOCKS,
    .cost = cost,
    .run = run,
};
