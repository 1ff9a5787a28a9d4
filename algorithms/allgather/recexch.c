/* A power of `radix` ranks, each standing for a run of up to `radix`, send each other all they have
 * in groups. With halving distances the largest messages go to the nearest ranks, for which each
 * rank first swaps blocks with the one whose digits are reversed.
 *
 * After:  MPICH's allgather recexch_doubling and recexch_halving.
 * Limits: none.
 * Cost:   log_k P rounds of k-1 messages, and all blocks to each extra rank.
 * Trace:  on 6 ranks   fold 0>1 2>3;  1-3 4-5;  1-4 3-5;  unfold 1>0 3>2
 *         halving      fold 0>1 2>3;  3-4;  1-4 3-5;  1-3 4-5;  unfold 1>0 3>2
 */
#include "algorithms/phases/knomial_allgather.h"

enum { RADIX, DISTANCE, SINGLE_PHASE_RECV };
enum { DOUBLING, HALVING };

static const CollParam distance = {
    .name = "distance",
    .kind = COLL_PARAM_WORD,
    .preset = "doubling",
    .help = "whether the nearest or the farthest peers come first",
    .words = (const char *const[]){[DOUBLING] = "doubling", [HALVING] = "halving", NULL},
};

static CollRange blocks_of(const CollSpread *spread, int place)
{
    return coll_block_span(&spread->blocks, coll_core_first_rank(spread->core, place),
                           coll_core_first_rank(spread->core, place + 1));
}

static void swap_with_mirror(const CollContext *ctx, const CollSpread *spread, void *vector)
{
    int place = coll_core_place(spread->core, ctx->rank);
    int mirror = coll_core_mirror(spread->core, place);
    if (mirror != place)
        coll_swap_ranges(ctx, vector, blocks_of(spread, place), vector, blocks_of(spread, mirror),
                         coll_core_rank(spread->core, mirror));
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    bool halving = choice->values[DISTANCE] == HALVING;
    CollSpread spread = {
        .core = coll_core(ctx->size, choice->values[RADIX], COLL_CORE_RUNS),
        .blocks = coll_call_blocks(ctx, call),
        .dealing = COLL_DEAL_RANK_BLOCKS,
        .from_afar = halving,
        .awaiting =
            choice->values[SINGLE_PHASE_RECV] ? COLL_AWAIT_EACH_ROUND : COLL_AWAIT_TWO_ROUNDS,
    };
    coll_collect_blocks(ctx, spread.core, call);
    if (halving && coll_in_core(ctx, spread.core))
        swap_with_mirror(ctx, &spread, call->recv);
    coll_spread(ctx, &spread, call->recv);
}

static CollCost cost(const CollChoice *choice, const CollPricing *p)
{
    CollCore core = coll_core(p->ranks, choice->values[RADIX], COLL_CORE_RUNS);
    CollCost spread = cost_spread_blocks(p, core);
    if (choice->values[DISTANCE] == DOUBLING || core.size == core.radix)
        return spread;
    return cost_estimate(spread.time + cost_message(p, (double)p->count * p->ranks / core.size));
}

const CollAlgorithm coll_allgather_recexch = {
    .collective = COLL_ALLGATHER,
    .name = "recexch",
    .summary = "fold to a power of k, and swap all held so far in groups of k",
    .params = {[RADIX] = &coll_param_radix_2,
               [DISTANCE] = &distance,
               [SINGLE_PHASE_RECV] = &coll_param_single_phase_recv},
    .logarithmic = true,
    .cost_formula = COST_SPREAD_BLOCKS "; T(n) more if halving",
    .cost = cost,
    .run = run,
};
