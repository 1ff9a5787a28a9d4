/* Rabenseifner's halving and doubling over Q balanced blocks, behind a fold of whole vectors.
 *
 * After:  MPICH's allreduce of this name.
 * Limits: a peer's operand always goes first, so the operation must commute.
 * Cost:   2 lg Q rounds that move less than 2n, and 2n more to fold.
 * Trace:  on 5 ranks   fold 0>1;  halves 1-2 3-4;  quarters 1-3 2-4;  the same backwards;
 *         unfold 1>0
 */
#include "algorithms/phases/knomial_allgather.h"
#include "algorithms/phases/knomial_reduce_scatter.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollFold fold = coll_fold(ctx->size, 2, COLL_FOLD_RUNS);
    CollPartition partition =
        coll_partition_by_vrank(fold, coll_blocks_balanced(call->count, fold.active));
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    coll_recexch_reduce_scatter(ctx, &partition, call->recv);
    if (coll_is_active(fold, ctx->rank))
        coll_recexch_allgather(ctx, &partition, call->recv, false);
    coll_unfold(ctx, fold, call->recv, call->count);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    CollFold fold = coll_fold(p->ranks, 2, COLL_FOLD_RUNS);
    return cost_then(cost_recexch_reduce_scatter(p, fold),
                     cost_exact(cost_fold(p, fold, p->count)));
}

const CollAlgorithm coll_allreduce_reduce_scatter_allgather = {
    .collective = COLL_ALLREDUCE,
    .name = "reduce_scatter_allgather",
    .summary = "fold whole vectors, reduce-scatter by halving, allgather by doubling",
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "C(n) + 2 sum(i=1..lg Q) T(n/2^i) + R(n - n/Q) + [2 T(n) + R(n)]",
    .cost = cost,
    .run = run,
};
