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
#include "algorithms/phases/exchange.h"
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

static void swap_with_reversed(const CollContext *ctx, CollFold fold, const CollBlocks *blocks,
                               void *vector)
{
    int vrank = coll_vrank(fold, ctx->rank), reversed = coll_reversed_vrank(fold, vrank);
    if (reversed != vrank)
        coll_swap_ranges(ctx, vector, coll_fold_blocks(fold, blocks, vrank, 1), vector,
                         coll_fold_blocks(fold, blocks, reversed, 1),
                         coll_real_rank(fold, reversed));
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollFold fold = coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_RUNS);
    CollPartition partition = coll_partition_by_rank(fold, coll_call_blocks(ctx, call));
    partition.distance_halving = choice->values[DISTANCE] == HALVING;
    coll_fold_in_blocks(ctx, fold, call);
    if (coll_is_active(fold, ctx->rank)) {
        if (partition.distance_halving)
            swap_with_reversed(ctx, fold, &partition.blocks, call->recv);
        coll_recexch_allgather(ctx, &partition, call->recv, !choice->values[SINGLE_PHASE_RECV]);
    }
    coll_unfold(ctx, fold, call->recv, partition.blocks.total);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollFold fold = coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_RUNS);
    CollCost allgather = cost_knomial_allgather(p, fold);
    if (choice->values[DISTANCE] == DOUBLING || fold.active == fold.radix)
        return allgather;
    return cost_estimate(allgather.time +
                         cost_message(p, (double)p->count * p->ranks / fold.active));
}

const CollAlgorithm coll_allgather_recexch = {
    .collective = COLL_ALLGATHER,
    .name = "recexch",
    .summary = "fold to a power of k, and swap all held so far in groups of k",
    .params = {[RADIX] = &coll_param_radix_2,
               [DISTANCE] = &distance,
               [SINGLE_PHASE_RECV] = &coll_param_single_phase_recv},
    .logarithmic = true,
    .cost_formula = COST_KNOMIAL_ALLGATHER "; T(n) more if halving",
    .cost = cost,
    .run = run,
};
