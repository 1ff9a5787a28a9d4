/* Scatter, then allgather, in groups of `radix` ranks. No rank is sent what passed through it in
 * the scatter, so each receives the vector just once.
 *
 * After:  UCC's TL/UCP bcast of this name. Here a range is received at its own place, which saves
 *         the copy that UCC makes between the phases.
 * Limits: none.
 * Cost:   2 log_k P rounds of k-1 messages, and the whole vector for a pair of the fold.
 * Trace:  on 7 ranks, radix 3   thirds 0>2 0>3;  sixths 0>4 2>5 3>6;  the other sixths 0>4 2>5 3>6;
 *         thirds 0>2 0>3 2-3 {4 5 6};  unfold 0>1
 */
#include "algorithms/phases/knomial_reduce_scatter.h"
#include "algorithms/phases/knomial_allgather.h"

enum { RADIX };

static void scatter(const CollContext *ctx, const CollSpread *spread, void *vector)
{
    CollCore core = spread->core;
    int place = coll_core_place(core, ctx->rank);
    int64_t distance = 1;
    if (place > 0) {
        distance = coll_floor_power(place, core.radix);
        CollSpreadRound round = coll_spread_round(spread, place, distance);
        CollRange part = coll_spread_part(spread, &round, round.group.digit);
        coll_recv(ctx, coll_at(ctx, vector, part.start), part.count,
                  coll_core_member(core, round.group, 0));
        distance *= core.radix;
    }
    for (; distance < core.size; distance *= core.radix) {
        CollSpreadRound round = coll_spread_round(spread, place, distance);
        CollBatch sends = {0};
        for (int digit = 1; digit < round.group.members; digit++) {
            CollRange part = coll_spread_part(spread, &round, digit);
            coll_isend(ctx, &sends, coll_at(ctx, vector, part.start), part.count,
                       coll_core_member(core, round.group, digit));
        }
        coll_wait(ctx, &sends);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollCore core = coll_core(ctx->size, choice->values[RADIX], COLL_CORE_PAIRS);
    CollSpread spread = coll_shares_spread(core, call->count);
    spread.after_scatter = true;
    if (coll_in_core(&rooted, core))
        scatter(&rooted, &spread, call->recv);
    coll_spread(&rooted, &spread, call->recv);
}

static CollCost cost(const CollChoice *choice, const CollPricing *p)
{
    CollCore core = coll_core(p->ranks, choice->values[RADIX], COLL_CORE_PAIRS);
    return cost_estimate(2 * cost_knomial_phase(p, core.size, core.radix, p->count) +
                         cost_core_fold(p, core, p->count));
}

const CollAlgorithm coll_bcast_sag_knomial = {
    .collective = COLL_BCAST,
    .name = "sag_knomial",
    .summary = "k-nomial scatter, then k-nomial allgather",
    .params = {[RADIX] = &coll_param_radix},
    .logarithmic = true,
    .cost_formula = "2 sum(i=1..log_k P) (T(n/k^i) + (k-2) g(n/k^i)), and T(n) with extra ranks",
    .cost = cost,
    .run = run,
};
