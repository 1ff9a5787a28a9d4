#include "algorithms/phases/knomial_reduce_scatter.h"

#include "algorithms/phases/ordered_reduction.h"

static void reduce_round(const CollContext *ctx, CollCore core, CollKnomialGroup group,
                         const void *source, int64_t source_count, void *result)
{
    CollBlocks parts = coll_blocks_balanced(source_count, group.members);
    CollRange own = coll_block(&parts, group.digit);
    CollSum sum = coll_sum_begin(ctx, group.members, group.digit, coll_at(ctx, source, own.start),
                                 result, own.count);
    CollBatch batch = {0};
    for (int step = 1; step < group.members; step++) {
        int digit = coll_ring_step(group.digit, -step, group.members);
        int peer = coll_core_member(core, group, digit);
        CollRange part = coll_block(&parts, digit);
        coll_isend(ctx, &batch, coll_at(ctx, source, part.start), part.count, peer);
        coll_irecv(ctx, &batch, coll_sum_operand(ctx, &sum, digit), own.count, peer);
    }
    coll_wait(ctx, &batch);
    coll_sum_finish(ctx, &sum);
}

void coll_knomial_reduce_scatter(const CollContext *ctx, CollCore core, const void *input,
                                 void *vector, int64_t count, bool final_copy)
{
    CollRange share = {0, count};
    const void *source = input; /* where `share` starts */
    void *scratch = NULL;

    for (int64_t distance = 1; distance < core.size; distance *= core.radix) {
        CollKnomialGroup group = coll_core_group(core, ctx->rank, distance);
        CollRange part = coll_range_part(share, group.members, group.digit);
        void *result = coll_at(ctx, vector, part.start);
        if (distance > 1)
            result = coll_at(ctx, source, part.start - share.start);
        else if (final_copy && part.count > 0)
            result = scratch = coll_scratch(ctx, part.count);
        reduce_round(ctx, core, group, source, share.count, result);
        source = result;
        share = part;
    }
    coll_copy(ctx, coll_at(ctx, vector, share.start), source, share.count);
    coll_scratch_free(ctx, scratch);
}

double cost_knomial_phase(const CollPricing *p, int core, int radix, double elements)
{
    double time = 0;
    for (int64_t distance = 1; distance < core; distance *= radix) {
        int members = coll_knomial_group(core, radix, 0, (int)distance).members;
        elements /= members;
        time += cost_burst(p, members - 1, elements);
    }
    return time;
}
