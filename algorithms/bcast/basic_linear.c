/* The root sends the vector to every rank at once.
 *
 * After:  Open MPI's coll/tuned, bcast 1.
 * Limits: none.
 * Cost:   P-1 whole vectors through the root's link.
 * Trace:  on 5 ranks, root 2   2>0 2>1 2>3 2>4
 */
#include "algorithms/phases/linear.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_linear_bcast(ctx, call->recv, call->count, call->root);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_exact(cost_fan_out(p, p->ranks - 1, p->count));
}

const CollAlgorithm coll_bcast_basic_linear = {
    .collective = COLL_BCAST,
    .name = "basic_linear",
    .summary = "the root sends to every rank",
    .cost_formula = "T(n) + (P-2) g(n)",
    .cost = cost,
    .run = run,
};
