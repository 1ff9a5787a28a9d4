/* Each subtree of a binary tree gets one half of the vector, and neighbours then swap halves.
 *
 * After:  Open MPI's coll/tuned, bcast 4. Sends block, and `segment` is rounded down.
 * Limits: none.
 * Cost:   the binary tree for half the vector, and one swap.
 * Trace:  on 6 ranks, halves a b   0>1 a, 0>2 b;  1>3 1>5 a, 2>4 b;  swap 1-2 3-4, and 0>5 b
 */
#include "algorithms/phases/tree.h"

enum { SEGMENT };

static int64_t segment_length(const CollChoice *choice, int64_t element_bytes, int64_t count)
{
    int64_t bytes = choice->values[SEGMENT];
    return bytes == 0 ? count : coll_max(1, bytes / element_bytes);
}

static void feed_subtrees(const CollContext *ctx, void *vector, const CollBlocks *halves,
                          int64_t segment)
{
    for (int64_t done = 0; done < coll_block(halves, 0).count; done += segment) {
        for (int child = 1; child <= 2 && child < ctx->size; child++) {
            CollRange half = coll_block(halves, child - 1);
            if (done < half.count)
                coll_send(ctx, coll_at(ctx, vector, half.start + done),
                          coll_min(segment, half.count - done), child);
        }
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollTree tree = coll_tree_binary(ctx->size);
    CollBlocks halves = coll_blocks_balanced(call->count, 2);
    int64_t segment = segment_length(choice, ctx->state->element_bytes, call->count);
    int rank = rooted.rank, last = ctx->size - 1;
    bool odd = rank % 2;
    CollRange own = coll_block(&halves, !odd), other = coll_block(&halves, odd);
    void *own_half = coll_at(ctx, call->recv, own.start);

    if (rank == 0) {
        feed_subtrees(&rooted, call->recv, &halves, segment);
        if (last % 2)
            coll_send(&rooted, own_half, own.count, last);
        return;
    }
    coll_tree_bcast(&rooted, &tree, own_half, own.count, segment, COLL_CHILDREN_IN_TURN);
    if (odd && rank == last)
        coll_recv(&rooted, coll_at(ctx, call->recv, other.start), other.count, 0);
    else
        coll_swap_ranges(&rooted, call->recv, own, call->recv, other, odd ? rank + 1 : rank - 1);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollCostArgs half = *p;
    half.count = coll_ceil_div(p->count, 2);
    int64_t segment_bytes = segment_length(choice, p->element_bytes, p->count) * p->element_bytes;
    double swap = p->ranks == 2 ? cost_gap(p, half.count) : cost_message(p, half.count);
    return cost_estimate(cost_tree_bcast(&half, coll_profile_binary(p->ranks), segment_bytes).time +
                         swap);
}

const CollAlgorithm coll_bcast_split_binary_tree = {
    .collective = COLL_BCAST,
    .name = "split_binary_tree",
    .summary = "a half down each side of a binary tree, then a swap",
    .params = {[SEGMENT] = &coll_param_segment},
    .logarithmic = true,
    .cost_formula = "lg Q (T(s) + g(s)) + 2(S-1) g(s) + T(n/2), with S s = n/2",
    .cost = cost,
    .run = run,
};
