#include "algorithms/phases/reduce_scatter.h"

#include "algorithms/patterns/knomial.h"
#include "algorithms/phases/fold.h"

void *coll_reduce_all_blocks(const CollContext *ctx, const CollChoice *reduce, const CollCall *call)
{
    int64_t total = coll_call_blocks(ctx, call).total;
    CollCall inner = {.send = coll_input(call),
                      .recv = ctx->rank == 0 ? coll_scratch(ctx, total) : NULL,
                      .count = total,
                      .node_map = call->node_map};
    coll_run_on(ctx, reduce, &inner);
    return inner.recv;
}

typedef struct {
    CollBlocks blocks;
    CollFold fold;
    CollOperands operands; /* each holds all blocks */
} Halving;

static Halving halving_new(const CollContext *ctx, const CollCall *call)
{
    CollBlocks blocks = coll_call_blocks(ctx, call);
    return (Halving){blocks,
                     coll_fold(ctx->size, 2, COLL_FOLD_RUNS),
                     {coll_scratch(ctx, blocks.total), coll_scratch(ctx, blocks.total)}};
}

static void halving_free(const CollContext *ctx, const Halving *h)
{
    coll_scratch_free(ctx, h->operands.mine);
    coll_scratch_free(ctx, h->operands.theirs);
}

/* Returns whether this rank is active. */
static bool copy_and_fold(const CollContext *ctx, const Halving *h, const CollCall *call)
{
    coll_copy(ctx, h->operands.mine, coll_input(call), h->blocks.total);
    return coll_fold_in_blocking(ctx, h->fold, h->operands.mine, h->operands.theirs,
                                 h->blocks.total);
}

static void *block_data(const CollContext *ctx, const Halving *h, int index)
{
    return coll_at(ctx, h->operands.mine, coll_block_start(&h->blocks, index));
}

static int64_t block_length(const Halving *h, int index)
{
    return coll_block(&h->blocks, index).count;
}

static void halve_distance(const CollContext *ctx, const Halving *h)
{
    int vrank = coll_vrank(h->fold, ctx->rank);
    for (int distance = h->fold.active / 2; distance > 0; distance /= 2) {
        int peer = coll_real_rank(h->fold, vrank ^ distance), first = vrank & -distance;
        CollRange kept = coll_fold_blocks(h->fold, &h->blocks, first, distance);
        CollRange given = coll_fold_blocks(h->fold, &h->blocks, first ^ distance, distance);
        void *inbuf = coll_at(ctx, h->operands.theirs, kept.start);
        CollBatch receive = {0};
        if (kept.count > 0)
            coll_irecv(ctx, &receive, inbuf, kept.count, peer);
        if (given.count > 0)
            coll_send(ctx, coll_at(ctx, h->operands.mine, given.start), given.count, peer);
        coll_wait(ctx, &receive);
        coll_reduce(ctx, inbuf, coll_at(ctx, h->operands.mine, kept.start), kept.count);
    }
}

void coll_run_recursive_halving(const CollContext *ctx, const CollChoice *choice,
                                const CollCall *call)
{
    (void)choice;
    Halving h = halving_new(ctx, call);
    int partner = ctx->rank ^ 1;
    int64_t own = block_length(&h, ctx->rank);
    if (copy_and_fold(ctx, &h, call)) {
        halve_distance(ctx, &h);
        coll_copy(ctx, call->recv, block_data(ctx, &h, ctx->rank), own);
        if (coll_fold_extras_of(h.fold, ctx->rank) > 0 && block_length(&h, partner) > 0)
            coll_send(ctx, block_data(ctx, &h, partner), block_length(&h, partner), partner);
    } else if (own > 0) {
        coll_recv(ctx, call->recv, own, partner);
    }
    halving_free(ctx, &h);
}

/* The vrank whose blocks this rank ends with, and that ends with this rank's. */
static int reversed_vrank(const CollContext *ctx, const Halving *h)
{
    return coll_reversed_vrank(h->fold, coll_vrank(h->fold, ctx->rank));
}

static void double_distance(const CollContext *ctx, Halving *h)
{
    int vrank = coll_vrank(h->fold, ctx->rank), reversed = reversed_vrank(ctx, h);
    for (int distance = 1, vranks = h->fold.active / 2; vranks > 0; distance *= 2, vranks /= 2) {
        int peer = coll_real_rank(h->fold, vrank ^ distance), first = reversed & -vranks;
        CollRange kept = coll_fold_blocks(h->fold, &h->blocks, first, vranks);
        CollRange given = coll_fold_blocks(h->fold, &h->blocks, first ^ vranks, vranks);
        coll_swap_ranges(ctx, h->operands.mine, given, h->operands.theirs, kept, peer);
        coll_combine(ctx, &h->operands, kept, peer < ctx->rank);
    }
}

void coll_run_butterfly(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    Halving h = halving_new(ctx, call);
    int reversed = coll_real_rank(h.fold, reversed_vrank(ctx, &h));
    int64_t own = block_length(&h, ctx->rank);
    if (copy_and_fold(ctx, &h, call)) {
        double_distance(ctx, &h);
        if (coll_fold_extras_of(h.fold, reversed) > 0) {
            int extra = coll_fold_extra(h.fold, reversed, 1);
            coll_send(ctx, block_data(ctx, &h, extra), block_length(&h, extra), extra);
        }
        if (reversed == ctx->rank)
            coll_copy(ctx, call->recv, block_data(ctx, &h, reversed), own);
        else
            coll_sendrecv(ctx, block_data(ctx, &h, reversed), block_length(&h, reversed), reversed,
                          call->recv, own, reversed);
    } else {
        coll_recv(ctx, call->recv, own, reversed);
    }
    halving_free(ctx, &h);
}

void coll_run_sorted_butterfly(const CollContext *ctx, const CollCall *call)
{
    Halving h = halving_new(ctx, call);
    for (int index = 0; index < ctx->size; index++)
        coll_copy(ctx, block_data(ctx, &h, coll_reversed_vrank(h.fold, index)),
                  coll_at(ctx, coll_input(call), index * call->count), call->count);
    double_distance(ctx, &h);
    coll_copy(ctx, call->recv, block_data(ctx, &h, reversed_vrank(ctx, &h)), call->count);
    halving_free(ctx, &h);
}

CollCost cost_recursive_halving(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    int active = coll_floor_power(p->ranks, 2);
    double n = (double)p->count, all = n * p->ranks;
    double time = cost_copy(p, all + n) + cost_halving(p, active, all) + cost_reduce(p, all - n);
    if (active == p->ranks)
        return cost_exact(time);
    return cost_estimate(time + cost_message(p, all) + cost_reduce(p, all) + cost_message(p, n));
}

CollCost cost_butterfly(const CollChoice *choice, const CollCostArgs *p)
{
    CollCost halving = cost_recursive_halving(choice, p);
    if (p->ranks < 4)
        return halving;
    double copy = cost_copy(p, p->count), swap = cost_message(p, p->count);
    return (CollCost){halving.time - copy + cost_longer(copy, swap), halving.exact};
}
