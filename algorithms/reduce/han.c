/* Each node reduces one segment to its leader while the leaders reduce the one before to the root,
 * without blocking. Leaders other than the root take turns between two buffers of one segment.
 *
 * After:  Open MPI's coll/han, reduce intra, where coll/tuned picks the step within a node and
 *         libnbc the other.
 * Limits: a node's ranks need not be consecutive, so the operation must commute.
 * Cost:   one segment through both levels, and the slower level for each further one.
 * Trace:  on nodes {0 1 2} {3 4 5}, root 4, for segment i   start 1>4 of i-1, reduce i to 1 and
 *         to 4, wait
 */
#include "algorithms/phases/han.h"

enum { SEGMENT, LOCAL, IREDUCE, TAIL_LOCAL, TAIL_IREDUCE };

static const CollParam local = COLL_NODE_STEP("local", COLL_REDUCE, "binomial");
static const CollParam tail_local = COLL_TAIL_PARAM("local", COLL_REDUCE, COLL_WITHIN_NODE);

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHan han;
    coll_han_init(&han, ctx, call, call->root);
    CollSegments all =
        coll_segments(choice->values[SEGMENT], ctx->state->element_bytes, call->count);
    bool is_root = ctx->rank == call->root;
    void *turns = coll_scratch(ctx, han.leads && !is_root ? coll_min(all.n, 2) * all.length : 0);
    void *partial = NULL; /* the node's result for the segment before */
    for (int64_t i = 0; i <= all.n; i++) {
        CollRange rising = coll_segment_at(all, i - 1), fresh = coll_segment_at(all, i);
        CollSchedule ireduce = {0};
        coll_han_start(&han, &ireduce, coll_for_segment(choice, IREDUCE, TAIL_IREDUCE, all, rising),
                       (CollCall){.send = is_root ? MPI_IN_PLACE : partial,
                                  .recv = is_root ? partial : NULL,
                                  .count = rising.count});
        if (han.leads)
            partial = is_root ? coll_at(ctx, call->recv, fresh.start)
                              : coll_at(ctx, turns, i % 2 * all.length);
        const void *input =
            call->send == MPI_IN_PLACE ? MPI_IN_PLACE : coll_at(ctx, call->send, fresh.start);
        coll_han_in_node(&han, coll_for_segment(choice, LOCAL, TAIL_LOCAL, all, fresh),
                         (CollCall){.send = input, .recv = partial, .count = fresh.count});
        coll_finish(ctx, &ireduce);
    }
    coll_scratch_free(ctx, turns);
    coll_han_clear(&han);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollSegments all = coll_segments(choice->values[SEGMENT], p->element_bytes, p->count);
    return cost_two_stages(all, cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], all.length),
                           cost_on_group(p, p->nodes, choice->inner[IREDUCE], all.length));
}

const CollAlgorithm coll_reduce_han = {
    .collective = COLL_REDUCE,
    .name = "han",
    .summary = "segments reduced in each node, overlapped with their reduce between leaders",
    .params = {[SEGMENT] = &coll_param_han_segment,
               [LOCAL] = &local,
               [IREDUCE] = &coll_param_ireduce,
               [TAIL_LOCAL] = &tail_local,
               [TAIL_IREDUCE] = &coll_param_tail_ireduce},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "local(s) on p, ireduce(s) on N, and S-1 times the longer",
    .cost = cost,
    .run = run,
};
