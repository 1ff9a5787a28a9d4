/* Segments go up a binary tree whose subtrees are runs of ranks, which keeps operands in order.
 * Its top is always the last rank, which hands the result to the root.
 *
 * After:  Open MPI's coll/tuned, reduce 6.
 * Limits: none.
 * Cost:   the binary tree, and one whole vector more unless the root is the last rank.
 * Trace:  on 7 ranks, root 0   4>5 3>5 1>2 0>2;  5>6 2>6;  6>0
 */
#include "algorithms/phases/tree.h"

enum { SEGMENT };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollTree tree = coll_tree_in_order_binary(ctx->size);
    int top = ctx->size - 1;
    bool hands_over = ctx->rank == top && call->root != top;
    void *result = hands_over ? coll_scratch(ctx, call->count) : call->recv;

    coll_tree_reduce(ctx, &tree, coll_input(call), result, call->count,
                     coll_segment(ctx, choice->values[SEGMENT], call->count));
    if (hands_over) {
        coll_send(ctx, result, call->count, call->root);
        coll_scratch_free(ctx, result);
    } else if (ctx->rank == call->root && ctx->rank != top) {
        coll_recv(ctx, result, call->count, top);
    }
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_then(cost_tree_reduce(p, coll_profile_binary(p->ranks), choice->values[SEGMENT]),
                     cost_exact(cost_message(p, p->count)));
}

const CollAlgorithm coll_reduce_in_order_binary = {
    .collective = COLL_REDUCE,
    .name = "in-order_binary",
    .summary = "segments up a binary tree that keeps rank order",
    .params = {[SEGMENT] = &coll_param_segment},
    .logarithmic = true,
    .cost_formula = "lg Q (T(s) + R(s)) + (lg Q + 2(S-1)) max(g(s), R(s)) + T(n)",
    .cost = cost,
    .run = run,
};
