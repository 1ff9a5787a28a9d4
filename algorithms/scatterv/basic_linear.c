/* The root sends the blocks one by one, in rank order.
 *
 * After:  Open MPI's coll/basic.
 * Limits: none.
 * Cost:   P-1 blocks through the root's link.
 * Trace:  on 5 ranks, root 2   its own, 2>0, 2>1, 2>3, 2>4
 */
#include "algorithms/phases/linear.h"
#include "algorithms/phases/linear_v.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_linear_scatterv(ctx, call, 1);
}

const CollAlgorithm coll_scatterv_basic_linear = {
    .collective = COLL_SCATTERV,
    .name = "basic_linear",
    .summary = "the root sends to every rank in turn",
    .cost_formula = "C(n) + T(n) + (P-2) g(n)",
    .cost = cost_linear_scatter,
    .run = run,
};
