/* The root posts the receives of all blocks, and waits once.
 *
 * After:  MPICH's gatherv linear, and Open MPI 6.0's coll/basic.
 * Limits: none.
 * Cost:   P-1 blocks through the root's link.
 * Trace:  on 5 ranks, root 2   0>2 1>2 3>2 4>2, then one wait
 */
#include "algorithms/phases/linear.h"
#include "algorithms/phases/linear_v.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    if (ctx->rank == call->root)
        coll_gatherv_at_root(ctx, call, true);
    else
        coll_gatherv_to_root(ctx, call);
}

const CollAlgorithm coll_gatherv_linear_nb = {
    .collective = COLL_GATHERV,
    .name = "linear_nb",
    .summary = "the root receives from every rank at once",
    .cost_formula = "max(C(n), T(n) + (P-2) g(n))",
    .cost = cost_linear_gather,
    .run = run,
};
