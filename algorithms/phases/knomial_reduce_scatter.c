#include "algorithms/phases/knomial_reduce_scatter.h"

#include "algorithms/phases/ordered_reduction.h"

static void reduce_round(const CollContext *ctx, CollFold fold, CollKnomialGroup group,
                         const void *source, int64_t source_count, void *result)
{
    CollBlocks parts = coll_blocks_balanced(source_count, group.members);
    CollRange own = coll_block(&parts, group.digit);
    CollOrderedReduction reduction = coll_ordered_begin(
        ctx, group.members, group.digit, coll_at(ctx, source, own.start), result, own.count);
    CollBatch batch = {0};
    for (int step = 1; step < group.members; step++) {
        int digit = coll_ring_step(group.digit, -step, group.members);
        int peer = coll_knomial_rank(fold, group, digit);
        CollRange part = coll_block(&parts, digit);
        coll_isend(ctx, &batch, coll_at(ctx, source, part.start), part.count, peer);
        coll_irecv(ctx, &batch, coll_ordered_operand(ctx, &reduction, digit), own.count, peer);
    }
    coll_wait(ctx, &batch);
    coll_ordered_finish(ctx, &reduction);
}

void coll_knomial_reduce_scatter(const CollContext *ctx, CollFold fold, const void *input,
                                 void *vector, int64_t count, bool final_copy)
{
    CollRange share = {0, count};
    const void *source = input; /* where `share` starts */
    void *scratch = NULL;

    for (int64_t distance = 1; distance < fold.active; distance *= fold.radix) {
        CollKnomialGroup group = coll_knomial_group(fold, coll_vrank(fold, ctx->rank), distance);
        CollRange part = coll_range_part(share, group.members, group.digit);
        void *result = coll_at(ctx, vector, part.start);
        if (distance > 1)
            result = coll_at(ctx, source, part.start - share.start);
        else if (final_copy && part.count > 0)
            result = scratch = coll_scratch(ctx, part.count);
        reduce_round(ctx, fold, group, source, share.count, result);
        source = result;
        share = part;
    }
    coll_copy(ctx, coll_at(ctx, vector, share.start), source, share.count);
    coll_scratch_free(ctx, scratch);
}

double cost_knomial_phase(const CollCostArgs *p, CollFold fold, double elements)
{
    double time = 0;
    for (int64_t distance = 1; distance < fold.active; distance *= fold.radix) {
        int members = coll_knomial_group(fold, 0, distance).members;
        elements /= members;
        time += cost_back_to_back(p, members - 1, elements);
    }
    return time;
}

void coll_recexch_reduce_scatter(const CollContext *ctx, const CollPartition *partition,
                                 void *vector)
{
    CollFold fold = partition->fold;
    int64_t count = partition->blocks.total;
    bool is_active = coll_is_active(fold, ctx->rank);
    void *inbuf = coll_scratch(ctx, is_active ? count : 0);
    coll_fold_in_blocking(ctx, fold, vector, inbuf, count);
    for (int distance = 1; is_active && distance < fold.active; distance *= fold.radix) {
        CollKnomialRound round =
            coll_knomial_round(partition, coll_vrank(fold, ctx->rank), distance);
        CollRange kept = coll_knomial_part(partition, &round, round.group.digit);
        for (int nth = 1; nth < round.group.members; nth++) {
            int digit = coll_group_peer(round.group, COLL_LOWEST_FIRST, nth);
            coll_swap_ranges(ctx, vector, coll_knomial_part(partition, &round, digit), inbuf, kept,
                             coll_knomial_rank(fold, round.group, digit));
            coll_reduce(ctx, coll_at(ctx, inbuf, kept.start), coll_at(ctx, vector, kept.start),
                        kept.count);
        }
    }
    coll_scratch_free(ctx, inbuf);
}

CollCost cost_recexch_reduce_scatter(const CollCostArgs *p, CollFold fold)
{
    double n = (double)p->count, part = n;
    double time = cost_copy(p, n) + cost_knomial_phase(p, fold, n) +
                  coll_fold_most_extras(fold) * (cost_message(p, n) + cost_reduce(p, n));
    /* Taking one's peers in rank order, the last pair of a group meets in step 2k - 3. */
    for (int round = coll_knomial_rounds(fold); round > 0; round--) {
        part /= fold.radix;
        time += (2.0 * fold.radix - 3) * (cost_message(p, part) + cost_reduce(p, part));
    }
    return (CollCost){time, fold.radix == 2 && fold.extras == 0 && p->count % fold.active == 0};
}
