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
#include "algorithms/phases/knomial_allgather.h"
#include "algorithms/phases/knomial_reduce_scatter.h"

enum { RADIX };

static void scatter(const CollContext *ctx, const CollPartition *partition, void *vector)
{
    CollFold fold = partition->fold;
    int vrank = coll_vrank(fold, ctx->rank);
    int64_t distance = 1;
    if (vrank > 0) {
        distance = coll_floor_power(vrank, fold.radix);
        CollKnomialRound round = coll_knomial_round(partition, vrank, distance);
        CollRange part = coll_knomial_part(partition, &round, round.group.digit);
        coll_recv(ctx, coll_at(ctx, vector, part.start), part.count,
                  coll_knomial_rank(fold, round.group, 0));
        distance *= fold.radix;
    }
    for (; distance < fold.active; distance *= fold.radix) {
        CollKnomialRound round = coll_knomial_round(partition, vrank, distance);
        CollBatch sends = {0};
        for (int digit = 1; digit < round.group.members; digit++) {
            CollRange part = coll_knomial_part(partition, &round, digit);
            coll_isend(ctx, &sends, coll_at(ctx, vector, part.start), part.count,
                       coll_knomial_rank(fold, round.group, digit));
        }
        coll_wait(ctx, &sends);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollFold fold = coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_PAIRS);
    CollPartition partition = coll_partition_by_element(fold, call->count);
    CollBatch sends = {0};
    if (coll_is_active(fold, rooted.rank)) {
        scatter(&rooted, &partition, call->recv);
        coll_knomial_allgather(&rooted, &partition, call->recv, true, &sends);
    }
    coll_unfold(&rooted, fold, call->recv, call->count);
    coll_wait(&rooted, &sends);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollFold fold = coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_PAIRS);
    return cost_estimate(2 * cost_knomial_phase(p, fold, p->count) + cost_fold(p, fold, p->count));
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
