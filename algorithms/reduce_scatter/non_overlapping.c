/* A reduce of all blocks to rank 0, which then sends each rank its own, if that is not empty.
 *
 * After:  Open MPI's coll/tuned, reduce_scatter 1, where the library picks the reduce.
 * Limits: those of the reduce.
 * Cost:   the reduce, and P-1 blocks through the link of rank 0.
 * Trace:  on 5 ranks, binomial tree   1>0 3>2;  2>0;  4>0;  0>1, 0>2, 0>3, 0>4
 */
#include "algorithms/phases/linear.h"
#include "algorithms/phases/reduce_scatter.h"

enum { REDUCE };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollBlocks blocks = coll_call_blocks(ctx, call);
    void *result = coll_reduce_all_blocks(ctx, choice->inner[REDUCE], call);
    coll_linear_scatter(ctx, result, &blocks, call->recv, 0, 1);
    coll_scratch_free(ctx, result);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_then(cost_inner(p, choice->inner[REDUCE], p->count * p->ranks),
                     cost_linear_scatter(choice, p));
}

const CollAlgorithm coll_reduce_scatter_non_overlapping = {
    .collective = COLL_REDUCE_SCATTER,
    .name = "non-overlapping",
    .summary = "any reduce to rank 0, then a linear scatter",
    .params = {[REDUCE] = &coll_param_reduce},
    .cost_formula = "reduce(Pn) + C(n) + T(n) + (P-2) g(n)",
    .cost = cost,
    .run = run,
};
