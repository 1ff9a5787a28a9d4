/* The root receives the vectors one by one, from the last rank down, and reduces each.
 *
 * After:  Open MPI's coll/tuned, reduce 1.
 * Limits: none.
 * Cost:   P-1 whole vectors through the root's link and its processor.
 * Trace:  on 5 ranks, root 2   4>2, 3>2, its own, 1>2, 0>2
 */
#include "algorithms/phases/linear.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_linear_reduce(ctx, coll_input(call), call->recv, call->count, call->root);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_linear_reduce(p);
}

const CollAlgorithm coll_reduce_linear = {
    .collective = COLL_REDUCE,
    .name = "linear",
    .summary = "the root receives from every rank in turn",
    .cost_formula = "T(n) + (P-2) g(n) + (P-1) R(n)",
    .cost = cost,
    .run = run,
};
