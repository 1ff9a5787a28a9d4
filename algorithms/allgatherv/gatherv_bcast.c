/* A gatherv to rank 0, then a bcast of all blocks.
 *
 * After:  Open MPI's coll/tuned, allgatherv 1, which it calls "default" and whose inner algorithms
 *         it picks.
 * Limits: those of the inner algorithms. Blocks that do not lie side by side go through scratch,
 *         where the library has an indexed datatype.
 * Cost:   both of them.
 * Trace:  on 5 ranks, binomial bcast   1>0, 2>0, 3>0, 4>0;  0>1 0>2 0>4;  1>3
 */
#include "algorithms/phases/packed_blocks.h"

enum { GATHERV, BCAST };

static const CollParam gatherv = COLL_INNER_PARAM(gatherv, COLL_GATHERV, "basic_linear");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollSide all = *call->received;
    all.blocks = coll_packed_blocks(ctx, call);
    CollRange block = coll_block(&all.blocks, ctx->rank);
    CollSide own = {all.type, all.extent, .count = block.count};
    void *vector = coll_packed_vector(ctx, call);
    CollCall inner = {.send = coll_at(ctx, vector, block.start),
                      .recv = vector,
                      .node_map = call->node_map,
                      .sent = &own,
                      .received = ctx->rank == 0 ? &all : NULL};
    /* The gatherv sends in the datatype of the context. */
    if (call->sent && call->sent->type == own.type)
        inner.send = call->send;
    else
        coll_pack_own_block(ctx, call, coll_at(ctx, vector, block.start));
    coll_run_on(ctx, choice->inner[GATHERV], &inner);
    coll_run_on(ctx, choice->inner[BCAST],
                &(CollCall){.recv = vector, .count = all.blocks.total, .node_map = call->node_map});
    coll_packed_vector_finish(ctx, call, vector);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_then(cost_inner(p, choice->inner[GATHERV], p->count),
                     cost_inner(p, choice->inner[BCAST], p->count * p->ranks));
}

const CollAlgorithm coll_allgatherv_gatherv_bcast = {
    .collective = COLL_ALLGATHERV,
    .name = "gatherv_bcast",
    .summary = "any gatherv to rank 0, then any bcast",
    .params = {[GATHERV] = &gatherv, [BCAST] = &coll_param_bcast},
    .cost_formula = "gatherv(n) + bcast(Pn)",
    .cost = cost,
    .run = run,
};
