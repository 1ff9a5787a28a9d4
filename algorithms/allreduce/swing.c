/* Halving and doubling with peers that swing from side to side: an even rank meets the ones 1, -1,
 * 3, -5, 11, ... places on, and an odd rank the opposite. On a ring or torus the late rounds travel
 * a third less far than at distances 1, 2, 4, ..., and so share fewer links.
 *
 * After:  De Sensi, Bonato, Saam and Hoefler, "Swing: short-cutting rings for higher bandwidth
 *         allreduce" (NSDI 2024): the bandwidth-optimal form, on one port. The ranges are dealt so
 *         that every message is contiguous, and other numbers than powers of two fold.
 * Limits: the ranks that meet are not in runs, so the operation must commute.
 * Cost:   2 lg Q rounds that move less than 2n, and 2n more to fold.
 * Trace:  on 8 ranks   halves 0-1 2-3 4-5 6-7;  quarters 0-7 2-1 4-3 6-5;  eighths 0-3 2-5 4-7 6-1;
 *         the same backwards
 */
#include "algorithms/patterns/doubling.h"
#include "algorithms/phases/fold.h"

/* 1 - 2 + 4 - 8 + ..., up to the term of `round`. */
static int64_t swing(int round)
{
    int64_t power = INT64_C(2) << round;
    return (round % 2 ? 1 - power : 1 + power) / 3;
}

static int peer_in(int active, int vrank, int round)
{
    return (int)((vrank + (vrank % 2 ? -swing(round) : swing(round))) & (active - 1));
}

/* Bit i is the half that a vrank keeps in round i. Swings agree in more and more low bits, so an
 * odd vrank, seen from its last peer, differs from its peer in round i first in bit i + 1. */
static int halves_kept(int active, int vrank)
{
    int last = coll_floor_log2(active) - 1;
    int even = vrank % 2 ? peer_in(active, vrank, last) : vrank;
    return even >> 1 | (vrank % 2) << last;
}

static void exchange(const CollContext *ctx, CollFold fold, void *vector, void *inbuf,
                     int64_t count)
{
    int vrank = coll_vrank(fold, ctx->rank), rounds = coll_floor_log2(fold.active);
    int halves = halves_kept(fold.active, vrank);
    for (int step = 0; step < 2 * rounds; step++) {
        int round = step < rounds ? step : 2 * rounds - 1 - step;
        int peer = coll_real_rank(fold, peer_in(fold.active, vrank, round));
        CollRange both = coll_halving_share(halves, 1 << round, count);
        bool upper = halves >> round & 1;
        CollRange ours = coll_range_half(both, upper), theirs = coll_range_half(both, !upper);
        if (step < rounds) {
            coll_swap_ranges(ctx, vector, theirs, inbuf, ours, peer);
            coll_reduce(ctx, coll_at(ctx, inbuf, ours.start), coll_at(ctx, vector, ours.start),
                        ours.count);
        } else {
            coll_swap_ranges(ctx, vector, ours, vector, theirs, peer);
        }
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollFold fold = coll_fold(ctx->size, 2, COLL_FOLD_RUNS);
    void *inbuf = coll_scratch(ctx, call->count);
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    if (coll_fold_in_blocking(ctx, fold, call->recv, inbuf, call->count))
        exchange(ctx, fold, call->recv, inbuf, call->count);
    coll_unfold_blocking(ctx, fold, call->recv, call->count);
    coll_scratch_free(ctx, inbuf);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    int active = coll_floor_power(p->ranks, 2);
    double n = (double)p->count;
    double time = cost_copy(p, n) + 2 * cost_halving(p, active, n) + cost_reduce(p, n - n / active);
    if (active < p->ranks)
        return cost_estimate(time + 2 * cost_message(p, n) + cost_reduce(p, n));
    return (CollCost){time, p->count % active == 0};
}

const CollAlgorithm coll_allreduce_swing = {
    .collective = COLL_ALLREDUCE,
    .name = "swing",
    .summary = "halving and doubling with peers on alternate sides, for rings and tori",
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "C(n) + 2 sum(i=1..lg Q) T(n/2^i) + R(n - n/Q) + [2 T(n) + R(n)]",
    .cost = cost,
    .run = run,
};
