/* Each rank collects the blocks of its subtree, a run of ranks, and sends them up as one message.
 *
 * After:  Open MPI's coll/tuned, gather 2.
 * Limits: none. A root other than 0 collects in scratch and copies from there.
 * Cost:   lg P hops that bring P-1 blocks to the root.
 * Trace:  on 7 ranks   1>0 3>2 5>4;  2>0 6>4;  4>0
 */
#include "algorithms/patterns/tree.h"
#include "algorithms/phases/doubling.h"
#include "algorithms/phases/own_block.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollTree tree = coll_tree_in_order_binomial(ctx->size);
    int parent = tree.parent(&tree, rooted.rank);
    if (rooted.rank % 2) {
        coll_send(&rooted, call->send, call->count, parent);
        return;
    }

    CollBlocks blocks = coll_call_blocks(ctx, call);
    CollRange subtree = coll_subtree_blocks(ctx, &blocks, rooted.rank);
    bool in_output = ctx->rank == 0 && call->root == 0;
    void *held = in_output ? call->recv : coll_scratch(ctx, subtree.count);
    coll_copy(ctx, held, coll_own_block(ctx, call), call->count);
    for (int i = 0, child; (child = tree.child(&tree, rooted.rank, i)) != COLL_NO_RANK; i++) {
        CollRange part = coll_subtree_blocks(ctx, &blocks, child);
        coll_recv(&rooted, coll_at(ctx, held, part.start - subtree.start), part.count, child);
    }
    if (in_output)
        return;
    if (parent != COLL_NO_RANK)
        coll_send(&rooted, held, subtree.count, parent);
    else
        coll_copy_rotated(ctx, call->recv, held, blocks.total,
                          (ctx->size - call->root) * call->count);
    coll_scratch_free(ctx, held);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    /* The own block is copied while the first message is on its way. */
    double copy = cost_copy(p, p->count), delay = cost_longer(0, copy - cost_message(p, p->count));
    return (CollCost){delay + cost_doubling(p, p->count),
                      coll_is_power_of_two(p->ranks) && copy == 0};
}

const CollAlgorithm coll_gather_binomial = {
    .collective = COLL_GATHER,
    .name = "binomial",
    .summary = "runs of blocks up a binomial tree",
    .logarithmic = true,
    .cost_formula = "max(C(n), T(n)) + sum(i=1..lg Q-1) T(2^i n) + [g((P-Q) n)]",
    .cost = cost,
    .run = run,
};
