/* The root receives the blocks one by one, in rank order.
 *
 * After:  Open MPI's coll/basic, up to 5.0.
 * Limits: none.
 * Cost:   P-1 blocks through the root's link.
 * Trace:  on 5 ranks, root 2   0>2, 1>2, its own, 3>2, 4>2
 */
#include "algorithms/phases/linear.h"
#include "algorithms/phases/linear_v.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    if (ctx->rank == call->root)
        coll_gatherv_at_root(ctx, call, false);
    else
        coll_gatherv_to_root(ctx, call);
}

const CollAlgorithm coll_gatherv_basic_linear = {
    .collective = COLL_GATHERV,
    .name = "basic_linear",
    .summary = "the root receives from every rank in turn",
    .cost_formula = "max(C(n), T(n) + (P-2) g(n))",
    .cost = cost_linear_gather,
    .run = run,
};
