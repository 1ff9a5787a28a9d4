#include "algorithms/phases/rabenseifner.h"

/* Gives away one half of `whole`, reduces the other and returns it. */
static CollRange halve_with(const CollContext *ctx, int peer, void *vector, void *inbuf,
                            CollRange whole)
{
    bool upper = ctx->rank > peer;
    CollRange kept = coll_range_half(whole, upper);
    coll_swap_ranges(ctx, vector, coll_range_half(whole, !upper), inbuf, kept, peer);
    coll_reduce_in_order(ctx, coll_at(ctx, vector, kept.start), coll_at(ctx, inbuf, kept.start),
                         kept.count, upper);
    return kept;
}

void coll_fold_by_halves(const CollContext *ctx, CollFold fold, void *vector, void *inbuf,
                         int64_t count)
{
    bool is_extra = !coll_is_active(fold, ctx->rank);
    if (!is_extra && coll_fold_extras_of(fold, ctx->rank) == 0)
        return;
    int partner = ctx->rank ^ 1;
    CollRange whole = {0, count}, upper = coll_range_half(whole, true);
    halve_with(ctx, partner, vector, inbuf, whole);
    if (is_extra)
        coll_send(ctx, coll_at(ctx, vector, upper.start), upper.count, partner);
    else
        coll_recv(ctx, coll_at(ctx, vector, upper.start), upper.count, partner);
}

void coll_halving_reduce_scatter(const CollContext *ctx, CollFold fold, void *vector, void *inbuf,
                                 int64_t count)
{
    int vrank = coll_vrank(fold, ctx->rank);
    CollRange share = {0, count};
    for (int distance = 1; distance < fold.active; distance *= 2)
        share = halve_with(ctx, coll_real_rank(fold, vrank ^ distance), vector, inbuf, share);
}

void coll_halving_allgather(const CollContext *ctx, CollFold fold, void *vector, int64_t count)
{
    int vrank = coll_vrank(fold, ctx->rank);
    for (int distance = fold.active / 2; distance > 0; distance /= 2) {
        CollRange both = coll_halving_share(vrank, distance, count);
        bool upper = vrank & distance;
        coll_swap_ranges(ctx, vector, coll_range_half(both, upper), vector,
                         coll_range_half(both, !upper), coll_real_rank(fold, vrank ^ distance));
    }
}

CollCost cost_rabenseifner(const CollCostArgs *p)
{
    int active = coll_floor_power(p->ranks, 2);
    double n = (double)p->count;
    double time = cost_copy(p, n) + 2 * cost_halving(p, active, n) + cost_reduce(p, n - n / active);
    if (active < p->ranks)
        return cost_estimate(time + 2 * cost_message(p, n / 2) + cost_reduce(p, n / 2));
    return (CollCost){time, p->count % active == 0};
}
