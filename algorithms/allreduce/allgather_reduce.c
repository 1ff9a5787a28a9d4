/* Every rank gathers all vectors and reduces them itself: one collective's latency, P times the
 * data.
 *
 * After:  Open MPI 6.0's coll/tuned, allreduce 7, where the library picks the allgather.
 * Limits: those of the allgather. Like the library it reduces into the first vector, which reverses
 *         the order, so the operation must commute.
 * Cost:   the allgather and P-1 reductions, in P vectors of scratch.
 * Trace:  inputs a b c d e   every rank gathers them and forms e(d(c(ba)))
 */
#include "algorithms/base/algorithm.h"

enum { ALLGATHER };

static const CollParam allgather = COLL_INNER_PARAM(allgather, COLL_ALLGATHER, "bruck");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t count = call->count;
    void *own = coll_scratch(ctx, count), *all = coll_scratch(ctx, count * ctx->size);
    coll_copy(ctx, own, coll_input(call), count);

    CollCall inner = {.send = own, .recv = all, .count = count, .node_map = call->node_map};
    coll_run_on(ctx, choice->inner[ALLGATHER], &inner);
    for (int rank = 1; rank < ctx->size; rank++)
        coll_reduce(ctx, coll_at(ctx, all, rank * count), all, count);

    coll_copy(ctx, call->recv, all, count);
    coll_scratch_free(ctx, all);
    coll_scratch_free(ctx, own);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    double local = 2 * cost_copy(p, p->count) + (p->ranks - 1) * cost_reduce(p, p->count);
    return cost_then(cost_inner(p, choice->inner[ALLGATHER], p->count), cost_exact(local));
}

const CollAlgorithm coll_allreduce_allgather_reduce = {
    .collective = COLL_ALLREDUCE,
    .name = "allgather_reduce",
    .summary = "any allgather, then every rank reduces all vectors",
    .params = {[ALLGATHER] = &allgather},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .cost_formula = "2 C(n) + allgather(n) + (P-1) R(n)",
    .cost = cost,
    .run = run,
};
