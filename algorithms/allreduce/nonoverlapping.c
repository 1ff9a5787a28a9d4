/* A reduce to rank 0, then a bcast from it.
 *
 * After:  Open MPI's coll/tuned, allreduce 2, where the library picks the inner algorithms.
 * Limits: those of the inner algorithms.
 * Cost:   both of them.
 * Trace:  on 5 ranks, binomial trees   1>0 3>2;  2>0;  4>0;  0>1 0>2 0>4;  1>3
 */
#include "algorithms/base/algorithm.h"

enum { REDUCE, BCAST };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollCall inner = *call;
    inner.root = 0;
    if (ctx->rank != 0)
        inner.send = coll_input(call);
    coll_run_on(ctx, choice->inner[REDUCE], &inner);
    coll_run_on(ctx, choice->inner[BCAST], &inner);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_then(cost_inner(p, choice->inner[REDUCE], p->count),
                     cost_inner(p, choice->inner[BCAST], p->count));
}

const CollAlgorithm coll_allreduce_nonoverlapping = {
    .collective = COLL_ALLREDUCE,
    .name = "nonoverlapping",
    .summary = "any reduce to rank 0, then any bcast",
    .params = {[REDUCE] = &coll_param_reduce, [BCAST] = &coll_param_bcast},
    .logarithmic = true,
    .cost_formula = "reduce(n) + bcast(n)",
    .cost = cost,
    .run = run,
};
