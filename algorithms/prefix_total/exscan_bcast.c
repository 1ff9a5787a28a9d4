/* After the exscan, the last rank lacks only its own input for the total, and broadcasts it.
 *
 * After:  common practice.
 * Limits: those of the inner algorithms.
 * Cost:   both of them, with a copy and a reduction on the last rank.
 * Trace:  inputs a b c d e   exscan - a ab abc abcd;  rank 4 forms abcde and broadcasts it
 */
#include "algorithms/base/algorithm.h"

enum { EXSCAN, BCAST };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int last = ctx->size - 1;
    bool in_place = call->send == MPI_IN_PLACE;
    if (ctx->rank == last && in_place)
        coll_copy(ctx, call->total, call->recv, call->count);
    coll_run_on(ctx, choice->inner[EXSCAN], call);
    if (ctx->rank == last) {
        if (!in_place)
            coll_copy(ctx, call->total, call->send, call->count);
        coll_reduce(ctx, call->recv, call->total, call->count);
    }

    CollCall bcast = {
        .recv = call->total, .count = call->count, .root = last, .node_map = call->node_map};
    coll_run_on(ctx, choice->inner[BCAST], &bcast);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_inner(p, choice->inner[EXSCAN], p->count).time +
                         cost_copy(p, p->count) + cost_reduce(p, p->count) +
                         cost_inner(p, choice->inner[BCAST], p->count).time);
}

const CollAlgorithm coll_prefix_total_exscan_bcast = {
    .collective = COLL_PREFIX_TOTAL,
    .name = "exscan_bcast",
    .summary = "an exscan, then the last rank broadcasts the total",
    .params = {[EXSCAN] = &coll_param_exscan, [BCAST] = &coll_param_bcast},
    .logarithmic = true,
    .cost_formula = "exscan(n) + C(n) + R(n) + bcast(n)",
    .cost = cost,
    .run = run,
};
