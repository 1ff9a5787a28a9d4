/* A power K of `radix` ranks share out the vector in groups, meeting one peer at a time, and gather
 * it again from all peers at once. Of the K blocks, the last takes all that does not divide.
 *
 * After:  MPICH's allreduce of this name.
 * Limits: a peer's operand always goes first, so the operation must commute.
 * Cost:   log_k P rounds of 2k-3 steps, log_k P of k-1 messages, and whole vectors to fold.
 * Trace:  on 5 ranks, radix 3   fold 1>2, 0>2;  thirds 2-3, 2-4, 3-4;  {2 3 4};  unfold 2>1 2>0
 */
#include "algorithms/phases/exchange.h"
#include "algorithms/phases/knomial_allgather.h"
#include "algorithms/phases/knomial_reduce_scatter.h"

enum { RADIX, SINGLE_PHASE_RECV };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollFold fold = coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_RUNS);
    CollBlocks blocks = {.total = call->count, .length = call->count / fold.active};
    CollPartition partition = coll_partition_by_vrank(fold, blocks);
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    coll_recexch_reduce_scatter(ctx, &partition, call->recv);
    if (coll_is_active(fold, ctx->rank))
        coll_recexch_allgather(ctx, &partition, call->recv, !choice->values[SINGLE_PHASE_RECV]);
    coll_unfold(ctx, fold, call->recv, call->count);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollFold fold = coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_RUNS);
    return cost_then(cost_recexch_reduce_scatter(p, fold),
                     cost_exact(cost_fold(p, fold, p->count)));
}

const CollAlgorithm coll_allreduce_k_reduce_scatter_allgather = {
    .collective = COLL_ALLREDUCE,
    .name = "k_reduce_scatter_allgather",
    .summary = "reduce-scatter peer by peer in groups of k, then allgather in the same groups",
    .params = {[RADIX] = &coll_param_radix_2, [SINGLE_PHASE_RECV] = &coll_param_single_phase_recv},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "C(n) + sum(i=1..log_k P) ((2k-2) T(n/k^i) + (k-2) g(n/k^i) + (2k-3) R(n/k^i))"
                    ", and 2 T(n) + R(n) or more with extra ranks",
    .cost = cost,
    .run = run,
};
