#include "algorithms/phases/circulant.h"

/* The blocks that a rank is left with after `rounds` rounds. */
static int blocks_left(int ranks, int rounds)
{
    return (int)(((int64_t)ranks - 1) >> rounds) + 1;
}

/* The elements in this rank's first `n` blocks. */
static int64_t length_of_first(const CollContext *ctx, const CollBlocks *blocks, int n)
{
    int64_t end = (int64_t)ctx->rank + n;
    if (end <= ctx->size)
        return coll_block_span(blocks, ctx->rank, end).count;
    return blocks->total - coll_block_span(blocks, end - ctx->size, ctx->rank).count;
}

typedef struct {
    int skip;
    CollRange given;
    int64_t taken; /* elements, at the start */
} CirculantRound;

static CirculantRound round_of(const CollContext *ctx, const CollBlocks *blocks, int round)
{
    int before = blocks_left(ctx->size, round), skip = blocks_left(ctx->size, round + 1);
    int64_t kept = length_of_first(ctx, blocks, skip);
    return (CirculantRound){skip,
                            {kept, length_of_first(ctx, blocks, before) - kept},
                            length_of_first(ctx, blocks, before - skip)};
}

/* Returns scratch that holds all blocks in ring order, the first of them reduced. */
static void *reduce_scatter(const CollContext *ctx, const void *input, const CollBlocks *blocks)
{
    void *turned = coll_scratch(ctx, blocks->total);
    void *inbuf = coll_scratch(ctx, round_of(ctx, blocks, 0).taken);
    coll_copy_rotated(ctx, turned, input, blocks->total, coll_block_start(blocks, ctx->rank));
    for (int i = 0; i < coll_ceil_log2(ctx->size); i++) {
        CirculantRound round = round_of(ctx, blocks, i);
        coll_sendrecv(ctx, coll_at(ctx, turned, round.given.start), round.given.count,
                      coll_neighbor(ctx, round.skip), inbuf, round.taken,
                      coll_neighbor(ctx, -round.skip));
        coll_reduce(ctx, inbuf, turned, round.taken);
    }
    coll_scratch_free(ctx, inbuf);
    return turned;
}

void coll_run_circulant_reduce_scatter(const CollContext *ctx, const CollChoice *choice,
                                       const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    void *turned = reduce_scatter(ctx, coll_input(call), &blocks);
    coll_copy(ctx, call->recv, turned, length_of_first(ctx, &blocks, 1));
    coll_scratch_free(ctx, turned);
}

void coll_run_circulant_allreduce(const CollContext *ctx, const CollChoice *choice,
                                  const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_blocks_balanced(call->count, ctx->size);
    void *turned = reduce_scatter(ctx, coll_input(call), &blocks);
    for (int i = coll_ceil_log2(ctx->size) - 1; i >= 0; i--) {
        CirculantRound round = round_of(ctx, &blocks, i);
        coll_sendrecv(ctx, turned, round.taken, coll_neighbor(ctx, -round.skip),
                      coll_at(ctx, turned, round.given.start), round.given.count,
                      coll_neighbor(ctx, round.skip));
    }
    coll_copy_rotated(ctx, call->recv, turned, call->count,
                      call->count - coll_block_start(&blocks, ctx->rank));
    coll_scratch_free(ctx, turned);
}

static double cost_messages(const CollCostArgs *p, double block)
{
    double time = 0;
    for (int round = 0; round < coll_ceil_log2(p->ranks); round++)
        time += cost_message(p, block * (blocks_left(p->ranks, round) >> 1));
    return time;
}

CollCost cost_circulant_reduce_scatter(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count, all = n * p->ranks;
    return cost_exact(cost_copy(p, all + n) + cost_messages(p, n) + cost_reduce(p, all - n));
}

CollCost cost_circulant_allreduce(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count, block = n / p->ranks;
    return (CollCost){2 * cost_copy(p, n) + 2 * cost_messages(p, block) + cost_reduce(p, n - block),
                      p->count % p->ranks == 0};
}
