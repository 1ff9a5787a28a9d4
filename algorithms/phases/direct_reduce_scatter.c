#include "algorithms/phases/direct_reduce_scatter.h"

#include "algorithms/phases/knomial_allgather.h"
#include "algorithms/phases/ordered_reduction.h"

void coll_run_pairwise_reduce_scatter(const CollContext *ctx, const CollChoice *choice,
                                      const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    CollRange own = coll_block(&blocks, ctx->rank);
    const void *input = coll_input(call);
    void *inbuf = coll_scratch(ctx, own.count);
    void *spare = coll_scratch(ctx, call->send == MPI_IN_PLACE ? own.count : 0);
    void *sum = spare ? spare : call->recv;
    coll_copy(ctx, sum, coll_at(ctx, input, own.start), own.count);
    for (int step = 1; step < ctx->size; step++) {
        int to = coll_neighbor(ctx, step);
        CollRange theirs = coll_block(&blocks, to);
        coll_sendrecv(ctx, coll_at(ctx, input, theirs.start), theirs.count, to, inbuf, own.count,
                      coll_neighbor(ctx, -step));
        coll_reduce(ctx, inbuf, sum, own.count);
    }
    coll_copy(ctx, call->recv, sum, own.count);
    coll_scratch_free(ctx, spare);
    coll_scratch_free(ctx, inbuf);
}

CollCost cost_pairwise_reduce_scatter(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_then(cost_block_by_block(choice, p),
                     cost_exact((p->ranks - 1) * cost_reduce(p, p->count)));
}

/* The blocks that a rank still has to reduce, and where they lie. */
typedef struct {
    const void *data;
    CollRange range;
} Share;

static void *share_at(const CollContext *ctx, Share share, CollRange part)
{
    return coll_at(ctx, share.data, part.start - share.range.start);
}

static void reduce_round(const CollContext *ctx, const CollPartition *partition,
                         const CollKnomialRound *round, Share share, CollRange kept, void *result)
{
    CollKnomialGroup group = round->group;
    CollOrderedReduction reduction = coll_ordered_begin(
        ctx, group.members, group.digit, share_at(ctx, share, kept), result, kept.count);
    CollBatch batch = {0};
    for (int nth = 1; nth < group.members; nth++) {
        int digit = coll_group_peer(group, COLL_DOWNWARDS, nth);
        int peer = coll_knomial_rank(partition->fold, group, digit);
        CollRange given = coll_knomial_part(partition, round, digit);
        coll_isend(ctx, &batch, share_at(ctx, share, given), given.count, peer);
        coll_irecv(ctx, &batch, coll_ordered_operand(ctx, &reduction, digit), kept.count, peer);
    }
    coll_wait(ctx, &batch);
    coll_ordered_finish(ctx, &reduction);
}

static void reduce_scatter(const CollContext *ctx, const CollPartition *partition,
                           const CollCall *call)
{
    CollFold fold = partition->fold;
    int64_t total = partition->blocks.total;
    bool is_proxy = coll_fold_extras_of(fold, ctx->rank) > 0;
    void *scratch = coll_scratch(ctx, is_proxy ? total : 0);
    Share share = {coll_fold_in(ctx, fold, coll_input(call), scratch, total), {0, total}};

    for (int distance = coll_knomial_top_distance(fold); distance > 0; distance /= fold.radix) {
        CollKnomialRound round =
            coll_knomial_round(partition, coll_vrank(fold, ctx->rank), distance);
        CollRange kept = coll_knomial_part(partition, &round, round.group.digit);
        void *result = share_at(ctx, share, kept);
        if (distance == 1 && !is_proxy && call->send != MPI_IN_PLACE)
            result = call->recv;
        else if (!scratch)
            result = scratch = coll_scratch(ctx, kept.count);
        reduce_round(ctx, partition, &round, share, kept, result);
        share = (Share){result, kept};
    }

    CollBatch send = {0};
    if (is_proxy) {
        CollRange extra = coll_block(&partition->blocks, ctx->rank + 1);
        coll_isend(ctx, &send, share_at(ctx, share, extra), extra.count, ctx->rank + 1);
    }
    coll_copy(ctx, call->recv, share.data, coll_block(&partition->blocks, ctx->rank).count);
    coll_wait(ctx, &send);
    coll_scratch_free(ctx, scratch);
}

void coll_run_knomial_reduce_scatter(const CollContext *ctx, const CollChoice *choice,
                                     const CollCall *call)
{
    CollFold fold = coll_fold(ctx->size, choice->values[0], COLL_FOLD_PAIRS);
    CollPartition partition = coll_partition_by_rank(fold, coll_call_blocks(ctx, call));
    if (coll_is_active(fold, ctx->rank)) {
        reduce_scatter(ctx, &partition, call);
        return;
    }
    coll_send(ctx, coll_input(call), partition.blocks.total, ctx->rank - 1);
    coll_recv(ctx, call->recv, coll_block(&partition.blocks, ctx->rank).count, ctx->rank - 1);
}

CollCost cost_knomial_reduce_scatter(const CollChoice *choice, const CollCostArgs *p)
{
    CollFold fold = coll_fold(p->ranks, choice->values[0], COLL_FOLD_PAIRS);
    double n = (double)p->count;
    CollCost allgather = cost_knomial_allgather(p, fold);
    double reduced = n * p->ranks * (fold.extras > 0 ? 2 : 1) - n;
    return (CollCost){allgather.time - cost_copy(p, n) + cost_reduce(p, reduced), allgather.exact};
}
