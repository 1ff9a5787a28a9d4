/* Rabenseifner's halving and doubling over Q balanced blocks, behind a fold of whole vectors.
 *
 * After:  MPICH's allreduce of this name.
 * Limits: a peer's operand always goes first, so the operation must commute.
 * Cost:   2 lg Q rounds that move less than 2n, and 2n more to fold.
 * Trace:  on 5 ranks   fold 0>1;  halves 1-2 3-4;  quarters 1-3 2-4;  the same backwards;
 *         unfold 1>0
 */
#include "algorithms/phases/knomial_allgather.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollCore core = coll_core(ctx->size, 2, COLL_CORE_RUNS);
    CollSpread spread = coll_mirrored_spread(core, coll_blocks_balanced(call->count, core.size));
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    coll_reduce_peer_by_peer(ctx, &spread, call->recv);
    coll_spread(ctx, &spread, call->recv);
}

static CollCost cost(const CollChoice *choice, const CollPricing *p)
{
    (void)choice;
    CollCore core = coll_core(p->ranks, 2, COLL_CORE_RUNS);
    return cost_then(cost_peer_by_peer(p, core), cost_exact(cost_core_fold(p, core, p->count)));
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
