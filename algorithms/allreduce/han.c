/* A pipeline of four stages: each node reduces a segment, the leaders reduce it to the first node
 * and bcast it back, and each node passes it on. The two steps between nodes do not block, and
 * advance while the leader takes part in the two within its node.
 *
 * After:  Open MPI's coll/han, allreduce intra, where coll/tuned picks the steps within a node and
 *         libnbc those between nodes.
 * Limits: a node's ranks need not be consecutive, so the operation must commute.
 * Cost:   one segment through all stages, and the slower level for each further one.
 * Trace:  in round t   start ibcast t-2 and ireduce t-1;  reduce t;  bcast t-3;  wait for both
 */
#include "algorithms/phases/han.h"

enum { SEGMENT, REDUCE, IREDUCE, IBCAST, BCAST, TAIL_REDUCE, TAIL_IREDUCE, TAIL_BCAST };

static const CollParam reduce = COLL_NODE_STEP("reduce", COLL_REDUCE, "binomial");
static const CollParam bcast = COLL_NODE_STEP("bcast", COLL_BCAST, "binomial");
static const CollParam tail_reduce = COLL_TAIL_PARAM("reduce", COLL_REDUCE, COLL_WITHIN_NODE);
static const CollParam tail_bcast = COLL_TAIL_PARAM("bcast", COLL_BCAST, COLL_WITHIN_NODE);

/* Only the root of a reduce may pass MPI_IN_PLACE. */
static CollCall step_on(const CollContext *ctx, const void *input, void *vector, CollRange segment,
                        bool is_root)
{
    return (CollCall){.send = is_root && input == vector ? MPI_IN_PLACE
                                                         : coll_at(ctx, input, segment.start),
                      .recv = coll_at(ctx, vector, segment.start),
                      .count = segment.count};
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHan han;
    coll_han_init(&han, ctx, call, 0);
    CollSegments all =
        coll_segments(choice->values[SEGMENT], ctx->state->element_bytes, call->count);
    void *vector = call->recv;
    for (int64_t round = 0; round < all.n + 3; round++) {
        CollRange fresh = coll_segment_at(all, round), rising = coll_segment_at(all, round - 1);
        CollRange falling = coll_segment_at(all, round - 2), done = coll_segment_at(all, round - 3);
        CollSchedule ibcast = {0}, ireduce = {0};
        coll_han_start(&han, &ibcast, choice->inner[IBCAST],
                       step_on(ctx, vector, vector, falling, false));
        coll_han_start(&han, &ireduce, coll_for_segment(choice, IREDUCE, TAIL_IREDUCE, all, rising),
                       step_on(ctx, vector, vector, rising, ctx->rank == 0));
        coll_han_in_node(&han, coll_for_segment(choice, REDUCE, TAIL_REDUCE, all, fresh),
                         step_on(ctx, coll_input(call), vector, fresh, han.leads));
        coll_han_in_node(&han, coll_for_segment(choice, BCAST, TAIL_BCAST, all, done),
                         step_on(ctx, vector, vector, done, false));
        coll_finish(ctx, &ibcast);
        coll_finish(ctx, &ireduce);
    }
    coll_han_clear(&han);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollSegments all = coll_segments(choice->values[SEGMENT], p->element_bytes, p->count);
    double within = cost_on_group(p, cost_ppn(p), choice->inner[REDUCE], all.length) +
                    cost_on_group(p, cost_ppn(p), choice->inner[BCAST], all.length);
    double between = cost_on_group(p, p->nodes, choice->inner[IREDUCE], all.length) +
                     cost_on_group(p, p->nodes, choice->inner[IBCAST], all.length);
    return cost_two_stages(all, within, between);
}

const CollAlgorithm coll_allreduce_han = {
    .collective = COLL_ALLREDUCE,
    .name = "han",
    .summary = "segments through a reduce and a bcast, each within and between nodes",
    .params = {[SEGMENT] = &coll_param_han_segment,
               [REDUCE] = &reduce,
               [IREDUCE] = &coll_param_ireduce,
               [IBCAST] = &coll_param_ibcast,
               [BCAST] = &bcast,
               [TAIL_REDUCE] = &tail_reduce,
               [TAIL_IREDUCE] = &coll_param_tail_ireduce,
               [TAIL_BCAST] = &tail_bcast},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula =
        "reduce(s) + bcast(s) on p, ireduce(s) + ibcast(s) on N, and S-1 times the longer pair",
    .cost = cost,
    .run = run,
};
