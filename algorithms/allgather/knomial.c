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
    CollFold fold = coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_PAIRS);
    CollPartition partition = coll_partition_by_rank(fold, coll_call_blocks(ctx, call));
    CollBatch sends = {0};
    coll_fold_in_blocks(ctx, fold, call);
    if (coll_is_active(fold, ctx->rank))
        coll_knomial_allgather(ctx, &partition, call->recv, false, &sends);
    coll_unfold(ctx, fold, call->recv, partition.blocks.total);
    coll_wait(ctx, &sends);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_knomial_allgather(p, coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_PAIRS));
}

const CollAlgorithm coll_allgather_knomial = {
    .collective = COLL_ALLGATHER,
    .name = "knomial",
    .summary = "swap all held so far in growing groups of k",
    .params = {[RADIX] = &coll_param_radix},
    .logarithmic = true,
    .cost_formula = COST_KNOMIAL_ALLGATHER,
    .cost = cost,
    .run = run,
};
