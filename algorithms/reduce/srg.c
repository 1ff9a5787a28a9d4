/* Scatter-reduce in groups of `radix` ranks, then a gather that retraces it towards the root.
 *
 * After:  UCC's TL/UCP reduce of this name.
 * Limits: the ranks are counted from the root, so the operation must commute.
 * Cost:   2 log_k P rounds of k-1 messages, and the whole vector for a pair of the fold.
 * Trace:  on 7 ranks, radix 3   fold 1>0;  thirds {0 2 3} {4 5 6};  sixths {0 4} {2 5} {3 6};
 *         4>0 5>2 6>3;  2>0 3>0
 */
#include "algorithms/phases/knomial_reduce_scatter.h"

enum { RADIX };

static void gather(const CollContext *ctx, const CollPartition *partition, void *vector)
{
    CollFold fold = partition->fold;
    for (int distance = coll_knomial_top_distance(fold); distance > 0; distance /= fold.radix) {
        CollKnomialRound round =
            coll_knomial_round(partition, coll_vrank(fold, ctx->rank), distance);
        CollKnomialGroup group = round.group;
        if (group.digit > 0) {
            CollRange own = coll_knomial_part(partition, &round, group.digit);
            coll_send(ctx, coll_at(ctx, vector, own.start), own.count,
                      coll_knomial_rank(fold, group, 0));
            return;
        }
        CollBatch receives = {0};
        for (int digit = 1; digit < group.members; digit++) {
            CollRange part = coll_knomial_part(partition, &round, digit);
            coll_irecv(ctx, &receives, coll_at(ctx, vector, part.start), part.count,
                       coll_knomial_rank(fold, group, digit));
        }
        coll_wait(ctx, &receives);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t count = call->count;
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollFold fold = coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_PAIRS);
    CollPartition partition = coll_partition_by_element(fold, count);
    bool is_active = coll_is_active(fold, rooted.rank);
    void *scratch = coll_scratch(ctx, is_active && rooted.rank > 0 ? count : 0);
    void *vector = rooted.rank == 0 ? call->recv : scratch;

    const void *operand = coll_fold_in(&rooted, fold, coll_input(call), vector, count);
    if (is_active) {
        coll_knomial_reduce_scatter(&rooted, fold, operand, vector, count, false);
        gather(&rooted, &partition, vector);
    }
    coll_scratch_free(ctx, scratch);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollFold fold = coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_PAIRS);
    double n = (double)p->count;
    double time = 2 * cost_knomial_phase(p, fold, n) + cost_reduce(p, n - n / fold.active);
    if (fold.extras > 0)
        return cost_estimate(time + cost_message(p, n) + cost_reduce(p, n));
    return (CollCost){time, fold.radix == 2 && p->count % fold.active == 0};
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
