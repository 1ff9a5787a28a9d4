/* A reduce of all blocks to rank 0, then a scatter.
 *
 * After:  Open MPI's coll/tuned, reduce_scatter_block 1, where the library picks the inner
 *         algorithms.
 * Limits: those of the inner algorithms.
 * Cost:   both of them.
 * Trace:  on 5 ranks, binomial trees   1>0 3>2;  2>0;  4>0;  0>4;  0>2;  0>1 2>3
 */
#include "algorithms/phases/reduce_scatter.h"

enum { REDUCE, SCATTER };

static const CollParam scatter = COLL_INNER_PARAM(scatter, COLL_SCATTER, "binomial");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    void *result = coll_reduce_all_blocks(ctx, choice->inner[REDUCE], call);
    CollCall inner = {
        .send = result, .recv = call->recv, .count = call->count, .node_map = call->node_map};
    coll_run_on(ctx, choice->inner[SCATTER], &inner);
    coll_scratch_free(ctx, result);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_then(cost_inner(p, choice->inner[REDUCE], p->count * p->ranks),
                     cost_inner(p, choice->inner[SCATTER], p->count));
}

const CollAlgorithm coll_reduce_scatter_block_basic_linear = {
    .collective = COLL_REDUCE_SCATTER_BLOCK,
    .name = "basic_linear",
    .summary = "any reduce to rank 0, then any scatter",
    .params = {[REDUCE] = &coll_param_reduce, [SCATTER] = &scatter},
    .logarithmic = true,
    .cost_formula = "reduce(Pn) + scatter(n)",
    .cost = cost,
    .run = run,
};
