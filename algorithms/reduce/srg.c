/* Scatter-reduce in groups of `radix` ranks, then a gather that retraces it towards the root.
 *
 * After:  UCC's TL/UCP reduce of this name.
 * Limits: the ranks are counted from the root, so the operation must commute.
 * Cost:   2 log_k P rounds of k-1 messages, and the whole vector for a pair of the fold.
 * Trace:  on 7 ranks, radix 3   fold 1>0;  thirds {0 2 3} {4 5 6};  sixths {0 4} {2 5} {3 6};
 *         4>0 5>2 6>3;  2>0 3>0
 */
#include "algorithms/phases/knomial_reduce_scatter.h"
#include "algorithms/phases/knomial_allgather.h"

enum { RADIX };

static void gather(const CollContext *ctx, const CollSpread *spread, void *vector)
{
    CollCore core = spread->core;
    for (int distance = coll_knomial_top_distance(core.size, core.radix); distance > 0;
         distance /= core.radix) {
        CollSpreadRound round =
            coll_spread_round(spread, coll_core_place(core, ctx->rank), distance);
        CollKnomialGroup group = round.group;
        if (group.digit > 0) {
            CollRange own = coll_spread_part(spread, &round, group.digit);
            coll_send(ctx, coll_at(ctx, vector, own.start), own.count,
                      coll_core_member(core, group, 0));
            return;
        }
        CollBatch receives = {0};
        for (int digit = 1; digit < group.members; digit++) {
            CollRange part = coll_spread_part(spread, &round, digit);
            coll_irecv(ctx, &receives, coll_at(ctx, vector, part.start), part.count,
                       coll_core_member(core, group, digit));
        }
        coll_wait(ctx, &receives);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t count = call->count;
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollCore core = coll_core(ctx->size, choice->values[RADIX], COLL_CORE_PAIRS);
    CollSpread spread = coll_shares_spread(core, count);
    bool in_core = coll_in_core(&rooted, core);
    void *scratch = coll_scratch(ctx, in_core && rooted.rank > 0 ? count : 0);
    void *vector = rooted.rank == 0 ? call->recv : scratch;

    const void *operand = coll_core_fold_in(&rooted, core, coll_input(call), vector, count);
    if (in_core) {
        coll_knomial_reduce_scatter(&rooted, core, operand, vector, count, false);
        gather(&rooted, &spread, vector);
    }
    coll_scratch_free(ctx, scratch);
}

static CollCost cost(const CollChoice *choice, const CollPricing *p)
{
    CollCore core = coll_core(p->ranks, choice->values[RADIX], COLL_CORE_PAIRS);
    double n = (double)p->count;
    double time =
        2 * cost_knomial_phase(p, core.size, core.radix, n) + cost_reduce(p, n - n / core.size);
    if (core.extras > 0)
        return cost_estimate(time + cost_message(p, n) + cost_reduce(p, n));
    return (CollCost){time, core.radix == 2 && p->count % core.size == 0};
}

const CollAlgorithm coll_reduce_srg = {
    .collective = COLL_REDUCE,
    .name = "srg",
    .summary = "k-nomial reduce-scatter, then k-nomial gather",
    .params = {[RADIX] = &coll_param_radix},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "2 sum(i=1..log_k P) (T(n/k^i) + (k-2) g(n/k^i)) + R(n - n/P), "
                    "and T(n) + R(n) with extra ranks",
    .cost = cost,
    .run = run,
};
