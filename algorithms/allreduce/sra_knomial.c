/* Scatter-reduce, then allgather, in groups of `radix` ranks: each round shares out the range
 * among a group, so a larger radix trades rounds for messages.
 *
 * After:  UCC's TL/UCP allreduce of this name. Its last reduction lands in the output; with
 *         final_copy=1 it lands in scratch and is copied, as in UCC before August 2023.
 * Limits: none. A non-commutative operation costs copies.
 * Cost:   2 log_k P rounds of k-1 messages, and two whole vectors for a pair of the fold.
 * Trace:  on 7 ranks, radix 3   fold 1>0;  thirds {0 2 3} {4 5 6};  sixths {0 4} {2 5} {3 6};
 *         the same backwards;  unfold 0>1
 */
#include "algorithms/phases/knomial_allgather.h"
#include "algorithms/phases/knomial_reduce_scatter.h"

enum { RADIX, FINAL_COPY };

static const CollParam final_copy = {
    .name = "final_copy",
    .kind = COLL_PARAM_NUMBER,
    .preset = "0",
    .help = "1 reduces into scratch and copies the result to the output",
    .max = 1,
};

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t count = call->count;
    CollFold fold = coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_PAIRS);
    CollPartition shares = coll_partition_by_element(fold, count);
    CollBatch sends = {0};

    const void *own = coll_fold_in(ctx, fold, coll_input(call), call->recv, count);
    if (coll_is_active(fold, ctx->rank)) {
        coll_knomial_reduce_scatter(ctx, fold, own, call->recv, count, choice->values[FINAL_COPY]);
        coll_knomial_allgather(ctx, &shares, call->recv, false, &sends);
    }
    coll_unfold(ctx, fold, call->recv, count);
    coll_wait(ctx, &sends);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollFold fold = coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_PAIRS);
    double n = (double)p->count, share = n / fold.active;
    double time = 2 * cost_knomial_phase(p, fold, n) + cost_reduce(p, n - share) +
                  (choice->values[FINAL_COPY] ? cost_copy(p, share) : 0);
    if (fold.extras > 0)
        return cost_estimate(time + 2 * cost_message(p, n) + cost_reduce(p, n));
    return (CollCost){time, choice->values[RADIX] == 2 && p->count % fold.active == 0};
}

const CollAlgorithm coll_allreduce_sra_knomial = {
    .collective = COLL_ALLREDUCE,
    .name = "sra_knomial",
    .summary = "k-nomial reduce-scatter, then k-nomial allgather",
    .params = {[RADIX] = &coll_param_radix, [FINAL_COPY] = &final_copy},
    .logarithmic = true,
    .cost_formula = "2 sum(i=1..log_k P) (T(n/k^i) + (k-2) g(n/k^i)) + R(n - n/P), "
                    "and 2 T(n) + R(n) with extra ranks",
    .cost = cost,
    .run = run,
};
