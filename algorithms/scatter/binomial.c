/* Each rank receives the blocks of its subtree, a run of ranks, and passes on the upper half of
 * what it holds until its own block is left.
 *
 * After:  Open MPI's coll/tuned, scatter 2.
 * Limits: none. A root other than 0 first rotates all blocks into scratch.
 * Cost:   lg P hops that take P-1 blocks from the root.
 * Trace:  on 7 ranks   0>4;  0>2 4>6;  0>1 2>3 4>5
 */
#include "algorithms/phases/doubling.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollBlocks blocks = coll_call_blocks(ctx, call);
    if (rooted.rank % 2) {
        coll_scatter_from_parent(&rooted, call->recv, &blocks);
        return;
    }

    const void *held = call->send;
    void *scratch = NULL;
    if (ctx->rank != 0 || call->root != 0) {
        held = scratch = coll_scratch(ctx, coll_subtree_blocks(ctx, &blocks, rooted.rank).count);
        if (ctx->rank == call->root)
            coll_copy_rotated(ctx, scratch, call->send, blocks.total, call->root * call->count);
        else
            coll_scatter_from_parent(&rooted, scratch, &blocks);
    }
    if (call->recv != MPI_IN_PLACE)
        coll_copy(ctx, call->recv, held, call->count);
    coll_scatter_to_children(&rooted, held, &blocks);
    coll_scratch_free(ctx, scratch);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return (CollCost){coll_floor_log2(p->ranks) * cost_copy(p, p->count) +
                          cost_doubling(p, p->count),
                      coll_is_power_of_two(p->ranks)};
}

const CollAlgorithm coll_scatter_binomial = {
    .collective = COLL_SCATTER,
    .name = "binomial",
    .summary = "runs of blocks down a binomial tree",
    .logarithmic = true,
    .cost_formula = "sum(i=0..lg Q-1) (C(n) + T(2^i n)) + [g((P-Q) n)]",
    .cost = cost,
    .run = run,
};
