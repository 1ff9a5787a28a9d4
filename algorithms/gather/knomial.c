/* Runs of blocks up a k-nomial tree, one level at a time. The root receives straight into its
 * output, so the one run that wraps past the last rank reaches it as two messages.
 *
 * After:  UCC's TL/UCP gather of this name.
 * Limits: none.
 * Cost:   log_k P rounds that bring P-1 blocks to the root.
 * Trace:  on 7 ranks, radix 3   1>0 2>0 4>3 5>3;  3>0 6>0
 */
#include "algorithms/patterns/tree.h"
#include "algorithms/phases/own_block.h"

enum { RADIX };

/* How many blocks of the run from `first`, counted from the root, come before the wrap. */
static int64_t before_wrap(const CollContext *ctx, const CollCall *call, int64_t first,
                           int64_t blocks)
{
    int64_t left = ctx->size - call->root - first;
    return left > 0 ? coll_min(left, blocks) : blocks;
}

static void expect_run(const CollContext *ctx, const CollCall *call, CollBatch *receives,
                       void *held, int child, int64_t blocks)
{
    int64_t count = call->count;
    if (ctx->rank > 0) {
        coll_irecv(ctx, receives, coll_at(ctx, held, (child - ctx->rank) * count), blocks * count,
                   child);
        return;
    }
    int64_t head = before_wrap(ctx, call, child, blocks);
    int owner = coll_ring_step(child, call->root, ctx->size);
    coll_irecv(ctx, receives, coll_at(ctx, call->recv, owner * count), head * count, child);
    if (head < blocks)
        coll_irecv(ctx, receives, call->recv, (blocks - head) * count, child);
}

static void send_run(const CollContext *ctx, const CollCall *call, const void *held, int64_t blocks,
                     int parent)
{
    int64_t head = parent == 0 ? before_wrap(ctx, call, ctx->rank, blocks) : blocks;
    CollBatch sends = {0};
    coll_isend(ctx, &sends, held, head * call->count, parent);
    if (head < blocks)
        coll_isend(ctx, &sends, coll_at(ctx, held, head * call->count),
                   (blocks - head) * call->count, parent);
    coll_wait(ctx, &sends);
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollTree tree = coll_tree_knomial(ctx->size, (int)choice->values[RADIX]);
    int64_t radix = tree.width, end = coll_subtree_end(ctx->size, tree.width, rooted.rank);
    int64_t blocks = end - rooted.rank;
    void *held = coll_scratch(ctx, rooted.rank > 0 && blocks > 1 ? blocks * call->count : 0);

    for (int64_t distance = 1; distance < blocks; distance *= radix) {
        CollBatch receives = {0};
        for (int64_t away = distance; away < coll_min(distance * radix, blocks); away += distance)
            expect_run(&rooted, call, &receives, held, (int)(rooted.rank + away),
                       coll_min(distance, blocks - away));
        if (distance == 1)
            coll_copy(ctx, rooted.rank == 0 ? coll_own_place(ctx, call) : held,
                      coll_own_block(ctx, call), call->count);
        coll_wait(ctx, &receives);
    }
    if (rooted.rank > 0)
        send_run(&rooted, call, held ? held : call->send, blocks, tree.parent(&tree, rooted.rank));
    coll_scratch_free(ctx, held);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t radix = choice->values[RADIX];
    double time = 0;
    for (int64_t distance = 1; distance < p->ranks; distance *= radix) {
        int64_t gained = coll_min(distance * radix, p->ranks) - distance;
        double messages = (double)coll_ceil_div(gained, distance);
        time += cost_back_to_back(p, messages, (double)gained / messages * (double)p->count);
    }
    return cost_estimate(time);
}

const CollAlgorithm coll_gather_knomial = {
    .collective = COLL_GATHER,
    .name = "knomial",
    .summary = "runs of blocks up a k-nomial tree, one level at a time",
    .params = {[RADIX] = &coll_param_radix},
    .logarithmic = true,
    .cost_formula = "sum(i=0..log_k P-1) (T(k^i n) + (k-2) g(k^i n))",
    .cost = cost,
    .run = run,
};
