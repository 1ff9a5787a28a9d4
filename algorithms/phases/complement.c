/* Recursive doubling over the blocks outside a rank's group. */
#include "algorithms/phases/doubling.h"
#include "algorithms/phases/reduce_scatter.h"

/* `vector` is turned so that it starts with the rank's own block. Whatever lies outside a group
 * that holds the rank is then one piece, from the end of the group round to its start. `inbuf` has
 * such a piece of `count` elements, of which `before_own` precede the own block. */
static void absorb(const CollContext *ctx, void *vector, int64_t total, void *inbuf, int64_t count,
                   int64_t before_own, bool theirs_first)
{
    coll_reduce_in_order(ctx, coll_at(ctx, vector, total - before_own), inbuf, before_own,
                         theirs_first);
    coll_reduce_in_order(ctx, vector, coll_at(ctx, inbuf, before_own), count - before_own,
                         theirs_first);
}

void coll_run_complement_doubling(const CollContext *ctx, const CollChoice *choice,
                                  const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    CollRange own = coll_block(&blocks, ctx->rank);
    int64_t total = blocks.total;
    void *vector = coll_scratch(ctx, total), *inbuf = coll_scratch(ctx, total);
    coll_copy_rotated(ctx, vector, coll_input(call), total, own.start);

    for (int round = 0; round < coll_ceil_log2(ctx->size); round++) {
        int distance = 1 << round, peer = ctx->rank ^ distance;
        if ((peer & -distance) >= ctx->size)
            continue;
        CollRange ours = coll_group_blocks(&blocks, ctx->size, ctx->rank, distance);
        CollRange theirs = coll_group_blocks(&blocks, ctx->size, peer, distance);
        int64_t incoming = total - theirs.count;
        if (peer < ctx->size)
            coll_sendrecv(ctx, coll_at(ctx, vector, ours.start + ours.count - own.start),
                          total - ours.count, peer, inbuf, incoming, peer);
        coll_doubling_relay(ctx, distance, inbuf, incoming, NULL);

        bool theirs_first = peer < ctx->rank;
        int64_t before_own = own.start - (theirs.start + theirs.count) + (theirs_first ? 0 : total);
        absorb(ctx, vector, total, inbuf, incoming, before_own, theirs_first);
    }
    coll_copy(ctx, call->recv, vector, own.count);
    coll_scratch_free(ctx, inbuf);
    coll_scratch_free(ctx, vector);
}

CollCost cost_complement_doubling(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count, time = cost_copy(p, (p->ranks + 1.0) * n);
    for (int64_t group = 1; group < p->ranks; group *= 2) {
        int64_t partners = coll_min(group, p->ranks - group);
        int hops = 1 + coll_ceil_log2((int)coll_ceil_div(group, partners));
        time += hops * cost_message(p, (double)(p->ranks - partners) * n) +
                cost_reduce(p, (double)(p->ranks - partners) * n);
    }
    return (CollCost){time, coll_is_power_of_two(p->ranks)};
}
