#include "algorithms/phases/knomial_allgather.h"

#include "algorithms/phases/knomial_reduce_scatter.h"
#include "algorithms/phases/own_block.h"

CollSpreadRound coll_spread_round(const CollSpread *spread, int place, int64_t distance)
{
    CollCore core = spread->core;
    CollKnomialGroup group = coll_knomial_group(core.size, core.radix, place, (int)distance);
    int64_t all = spread->dealing == COLL_DEAL_ELEMENTS ? spread->blocks.total : core.size;
    CollRange whole =
        spread->from_afar
            ? coll_knomial_share(core.size, core.radix, place, (int)distance, all)
            : (CollRange){group.first - group.first % group.distance, group.members * distance};
    return (CollSpreadRound){group, coll_blocks_balanced(whole.count, group.members), whole.start};
}

CollRange coll_spread_part(const CollSpread *spread, const CollSpreadRound *round, int digit)
{
    CollRange part = coll_block(&round->parts, digit);
    int64_t first = round->first + part.start, end = first + part.count;
    if (spread->dealing == COLL_DEAL_ELEMENTS)
        return (CollRange){first, part.count};
    if (spread->dealing == COLL_DEAL_RANK_BLOCKS)
        return coll_block_span(&spread->blocks, coll_core_first_rank(spread->core, (int)first),
                               coll_core_first_rank(spread->core, (int)end));
    CollRange range = coll_block_span(&spread->blocks, first, end);
    if (end == spread->core.size)
        range.count = spread->blocks.total - range.start;
    return range;
}

static int distance_after(const CollSpread *spread, int distance)
{
    int64_t radix = spread->core.radix;
    int64_t next = spread->from_afar ? distance / radix : distance * radix;
    return next < spread->core.size ? (int)next : 0;
}

static bool lacks(const CollSpread *spread, CollKnomialGroup group, int digit)
{
    return !spread->after_scatter || coll_knomial_member(group, digit) >= group.distance;
}

static void post_receives(const CollContext *ctx, const CollSpread *spread,
                          const CollSpreadRound *round, void *vector, CollBatch *receives)
{
    CollKnomialGroup group = round->group;
    for (int nth = 1; nth < group.members && lacks(spread, group, group.digit); nth++) {
        int digit = coll_group_peer(group, COLL_UPWARDS, nth);
        CollRange part = coll_spread_part(spread, round, digit);
        coll_irecv(ctx, receives, coll_at(ctx, vector, part.start), part.count,
                   coll_core_member(spread->core, group, digit));
    }
}

static void post_sends(const CollContext *ctx, const CollSpread *spread,
                       const CollSpreadRound *round, const void *vector, CollBatch *sends)
{
    CollKnomialGroup group = round->group;
    CollRange own = coll_spread_part(spread, round, group.digit);
    for (int nth = 1; nth < group.members; nth++) {
        int digit = coll_group_peer(group, spread->order, nth);
        if (lacks(spread, group, digit))
            coll_isend(ctx, sends, coll_at(ctx, vector, own.start), own.count,
                       coll_core_member(spread->core, group, digit));
    }
}

void coll_spread(const CollContext *ctx, const CollSpread *spread, void *vector)
{
    CollCore core = spread->core;
    int place = coll_core_place(core, ctx->rank);
    int together = spread->awaiting == COLL_AWAIT_TWO_ROUNDS ? 2 : 1;
    int distance = spread->from_afar ? coll_knomial_top_distance(core.size, core.radix) : 1;
    CollBatch sends = {0};
    while (distance > 0 && coll_core_rank(core, place) == ctx->rank) {
        CollSpreadRound rounds[2];
        CollBatch receives[2] = {{0}};
        int posted = 0;
        for (; distance > 0 && posted < together; posted++) {
            rounds[posted] = coll_spread_round(spread, place, distance);
            post_receives(ctx, spread, &rounds[posted], vector, &receives[posted]);
            distance = distance_after(spread, distance);
        }
        for (int i = 0; i < posted; i++) {
            post_sends(ctx, spread, &rounds[i], vector, &sends);
            coll_wait(ctx, &receives[i]);
        }
        if (spread->awaiting != COLL_AWAIT_SENDS_LAST)
            coll_wait(ctx, &sends);
    }
    coll_core_fold_out(ctx, core, vector, spread->blocks.total);
    coll_wait(ctx, &sends);
}

void coll_collect_blocks(const CollContext *ctx, CollCore core, const CollCall *call)
{
    if (!coll_in_core(ctx, core)) {
        coll_send(ctx, coll_own_block(ctx, call), call->count, coll_core_proxy(core, ctx->rank));
        return;
    }
    coll_place_own_block(ctx, call);
    CollBatch receives = {0};
    for (int nth = 1, extras = coll_own_extras(ctx, core); nth <= extras; nth++) {
        int extra = coll_core_extra(core, ctx->rank, nth);
        coll_irecv(ctx, &receives, coll_at(ctx, call->recv, extra * call->count), call->count,
                   extra);
    }
    coll_wait(ctx, &receives);
}

void coll_reduce_peer_by_peer(const CollContext *ctx, const CollSpread *spread, void *vector)
{
    CollCore core = spread->core;
    int64_t count = spread->blocks.total;
    if (!coll_in_core(ctx, core)) {
        coll_send(ctx, vector, count, coll_core_proxy(core, ctx->rank));
        return;
    }
    void *inbox = coll_scratch(ctx, count);
    for (int nth = 1, extras = coll_own_extras(ctx, core); nth <= extras; nth++) {
        coll_recv(ctx, inbox, count, coll_core_extra(core, ctx->rank, nth));
        coll_reduce(ctx, inbox, vector, count);
    }
    for (int distance = 1; distance < core.size; distance *= core.radix) {
        CollSpreadRound round =
            coll_spread_round(spread, coll_core_place(core, ctx->rank), distance);
        CollRange kept = coll_spread_part(spread, &round, round.group.digit);
        for (int nth = 1; nth < round.group.members; nth++) {
            int digit = coll_group_peer(round.group, spread->order, nth);
            coll_swap_ranges(ctx, vector, coll_spread_part(spread, &round, digit), inbox, kept,
                             coll_core_member(core, round.group, digit));
            coll_reduce(ctx, coll_at(ctx, inbox, kept.start), coll_at(ctx, vector, kept.start),
                        kept.count);
        }
    }
    coll_scratch_free(ctx, inbox);
}

CollCost cost_spread_blocks(const CollPricing *p, CollCore core)
{
    double n = (double)p->count, all = n * p->ranks, held = all / core.size;
    double time = cost_copy(p, n) + cost_core_fold(p, core, n) + cost_core_fold(p, core, all);
    for (int64_t distance = 1; distance < core.size; distance *= core.radix)
        time +=
            cost_burst(p, coll_core_group(core, 0, distance).members - 1, held * (double)distance);
    return (CollCost){time, core.radix == 2 && core.extras == 0};
}

CollCost cost_peer_by_peer(const CollPricing *p, CollCore core)
{
    double n = (double)p->count, part = n;
    double time = cost_copy(p, n) + cost_knomial_phase(p, core.size, core.radix, n) +
                  coll_core_extras_of(core, 0) * (cost_message(p, n) + cost_reduce(p, n));
    /* Taking one's peers in rank order, the last pair of a group meets in step 2k - 3. */
    for (int round = coll_core_rounds(core); round > 0; round--) {
        part /= core.radix;
        time += (2.0 * core.radix - 3) * (cost_message(p, part) + cost_reduce(p, part));
    }
    return (CollCost){time, core.radix == 2 && core.extras == 0 && p->count % core.size == 0};
}
