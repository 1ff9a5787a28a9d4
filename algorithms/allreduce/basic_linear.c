/* Rank 0 collects and reduces every vector, then sends the result to each rank.
 *
 * After:  Open MPI's coll/tuned, allreduce 1.
 * Limits: none.
 * Cost:   2(P-1) whole vectors through the link of rank 0.
 * Trace:  on 5 ranks, 0 receives from 4, 3, 2, 1 in turn, then sends to 1, 2, 3, 4 at once.
 */
#include "algorithms/phases/linear.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_linear_reduce(ctx, coll_input(call), call->recv, call->count, 0);
    coll_linear_bcast(ctx, call->recv, call->count, 0);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_then(cost_linear_reduce(p), cost_exact(cost_fan_out(p, p->ranks - 1, p->count)));
}

const CollAlgorithm coll_allreduce_basic_linear = {
    .collective = COLL_ALLREDUCE,
    .name = "basic_linear",
    .summary = "linear reduce to rank 0, then linear bcast",
    .cost_formula = "2 T(n) + 2(P-2) g(n) + (P-1) R(n)",
    .cost = cost,
    .run = run,
};
