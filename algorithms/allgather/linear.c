/* A gather to rank 0, then a bcast of all blocks.
 *
 * After:  Open MPI's coll/tuned, allgather 1, where the library picks the inner algorithms.
 * Limits: those of the inner algorithms.
 * Cost:   both of them.
 * Trace:  on 5 ranks, binomial trees   1>0 3>2;  2>0;  4>0;  0>1 0>2 0>4;  1>3
 */
#include "algorithms/phases/own_block.h"

enum { GATHER, BCAST };

static const CollParam gather = COLL_INNER_PARAM(gather, COLL_GATHER, "binomial");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollCall inner = *call;
    inner.root = 0;
    if (ctx->rank != 0)
        inner.send = coll_own_block(ctx, call);
    coll_run_on(ctx, choice->inner[GATHER], &inner);
    inner.count *= ctx->size;
    coll_run_on(ctx, choice->inner[BCAST], &inner);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_then(cost_inner(p, choice->inner[GATHER], p->count),
                     cost_inner(p, choice->inner[BCAST], p->count * p->ranks));
}

const CollAlgorithm coll_allgather_linear = {
    .collective = COLL_ALLGATHER,
    .name = "linear",
    .summary = "any gather to rank 0, then any bcast",
    .params = {[GATHER] = &gather, [BCAST] = &coll_param_bcast},
    .logarithmic = true,
    .cost_formula = "gather(n) + bcast(Pn)",
    .cost = cost,
    .run = run,
};
