/* The first segment goes to the nodes' leaders. Then each node passes on one segment while the next
 * travels between the leaders without blocking.
 *
 * After:  Open MPI's coll/han, bcast intra, where coll/tuned picks the blocking steps and libnbc
 *         the other.
 * Limits: none.
 * Cost:   one segment through both levels, and the slower level for each further one.
 * Trace:  on nodes {0 1 2} {3 4 5}, root 4   4>1;  then for segment i: start 4>1 of i+1, bcast i
 *         from 1 and from 4, wait
 */
#include "algorithms/phases/han.h"

enum { SEGMENT, BCAST, IBCAST, LOCAL, TAIL_LOCAL };

static const CollParam bcast = COLL_STEP_PARAM("bcast", COLL_BCAST, "binomial", COLL_BETWEEN_NODES,
                                               "the first segment's step between the nodes");
static const CollParam local = COLL_NODE_STEP("local", COLL_BCAST, "binomial");
static const CollParam tail_local = COLL_TAIL_PARAM("local", COLL_BCAST, COLL_WITHIN_NODE);

static CollCall step_on(const CollContext *ctx, const CollCall *call, CollRange segment)
{
    return (CollCall){.recv = coll_at(ctx, call->recv, segment.start), .count = segment.count};
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHan han;
    coll_han_init(&han, ctx, call, call->root);
    CollSegments all =
        coll_segments(choice->values[SEGMENT], ctx->state->element_bytes, call->count);
    coll_han_between_nodes(&han, choice->inner[BCAST], step_on(ctx, call, coll_segment_at(all, 0)));
    for (int64_t i = 0; i < all.n; i++) {
        CollRange arrived = coll_segment_at(all, i);
        CollSchedule next = {0};
        coll_han_start(&han, &next, choice->inner[IBCAST],
                       step_on(ctx, call, coll_segment_at(all, i + 1)));
        coll_han_in_node(&han, coll_for_segment(choice, LOCAL, TAIL_LOCAL, all, arrived),
                         step_on(ctx, call, arrived));
        coll_finish(ctx, &next);
    }
    coll_han_clear(&han);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollSegments all = coll_segments(choice->values[SEGMENT], p->element_bytes, p->count);
    return cost_two_stages(
        all, cost_on_group(p, p->nodes, choice->inner[all.n > 1 ? IBCAST : BCAST], all.length),
        cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], all.length));
}

const CollAlgorithm coll_bcast_han = {
    .collective = COLL_BCAST,
    .name = "han",
    .summary = "segments between the leaders, overlapped with their bcast in each node",
    .params = {[SEGMENT] = &coll_param_han_segment,
               [BCAST] = &bcast,
               [IBCAST] = &coll_param_ibcast,
               [LOCAL] = &local,
               [TAIL_LOCAL] = &tail_local},
    .logarithmic = true,
    .cost_formula = "ibcast(s) on N, local(s) on p, and S-1 times the longer",
    .cost = cost,
    .run = run,
};
