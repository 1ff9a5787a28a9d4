/* The root starts all sends, and waits once.
 *
 * After:  MPICH's scatterv linear.
 * Limits: none.
 * Cost:   P-1 blocks through the root's link.
 * Trace:  on 5 ranks, root 2   2>0 2>1 2>3 2>4, then one wait
 */
#include "algorithms/phases/linear.h"
#include "algorithms/phases/linear_v.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_linear_scatterv(ctx, call, 0);
}

const CollAlgorithm coll_scatterv_linear_nb = {
    .collective = COLL_SCATTERV,
    .name = "linear_nb",
    .summary = "the root sends to every rank at once",
    .cost_formula = "C(n) + T(n) + (P-2) g(n)",
    .cost = cost_linear_scatter,
    .run = run,
};
