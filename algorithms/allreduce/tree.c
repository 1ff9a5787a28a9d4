/* Each segment goes up a tree and down again. A rank waits for one segment to come back before it
 * takes up the next, so segments do not form a pipeline.
 *
 * After:  MPICH's allreduce of this name.
 * Limits: a child's operand always goes first, so the operation must commute.
 * Cost:   for each segment, twice the tree's depth.
 * Trace:  on 7 ranks   6>4 5>4 3>2;  4>0 2>0 1>0;  0>4 0>2 0>1;  4>6 4>5 2>3
 */
#include "algorithms/phases/shaped_tree.h"

enum { SHAPE, RADIX, SEGMENT };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollTree tree = coll_tree_shaped((CollTreeShape)choice->values[SHAPE], ctx->size,
                                     (int)choice->values[RADIX]);
    int parent = tree.parent(&tree, ctx->rank), children = coll_tree_children(&tree, ctx->rank);
    CollChunks chunks =
        coll_chunks(choice->values[SEGMENT], ctx->state->element_bytes, call->count);
    void *inbuf = coll_scratch(ctx, children > 0 ? chunks.length : 0);
    CollBatch sends = {0};
    coll_copy(ctx, call->recv, coll_input(call), call->count);

    for (int64_t index = 0; index < chunks.n; index++) {
        CollRange chunk = coll_chunk(chunks, index);
        void *sum = coll_at(ctx, call->recv, chunk.start);
        for (int i = 0; i < children; i++) {
            coll_recv(ctx, inbuf, chunk.count, tree.child(&tree, ctx->rank, i));
            coll_reduce(ctx, inbuf, sum, chunk.count);
        }
        /* Every child has answered the last segment, so this returns at once. */
        coll_wait(ctx, &sends);
        if (parent != COLL_NO_RANK) {
            coll_send(ctx, sum, chunk.count, parent);
            coll_recv(ctx, sum, chunk.count, parent);
        }
        for (int i = 0; i < children; i++)
            coll_isend(ctx, &sends, sum, chunk.count, tree.child(&tree, ctx->rank, i));
    }
    coll_wait(ctx, &sends);
    coll_scratch_free(ctx, inbuf);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollTreeProfile tree = coll_profile_shaped((CollTreeShape)choice->values[SHAPE], p->ranks,
                                               (int)choice->values[RADIX]);
    CollChunks chunks = coll_chunks(choice->values[SEGMENT], p->element_bytes, p->count);
    CollCostArgs one = *p;
    one.count = chunks.length;
    double round_trip = cost_tree_reduce(&one, tree, 0).time + cost_tree_bcast(&one, tree, 0).time;
    return cost_estimate(cost_copy(p, p->count) + (double)chunks.n * round_trip);
}

const CollAlgorithm coll_allreduce_tree = {
    .collective = COLL_ALLREDUCE,
    .name = "tree",
    .summary = "each segment up a k-ary or k-nomial tree and down again",
    .params = {[SHAPE] = &coll_param_shape,
               [RADIX] = &coll_param_radix_2,
               [SEGMENT] = &coll_param_segment},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "C(n) + S log_k P (2 T(s) + 2 (k-2) g(s) + (k-1) R(s))",
    .cost = cost,
    .run = run,
};
