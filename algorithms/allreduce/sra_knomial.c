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
#include "algorithms/phases/knomial_reduce_scatter.h"
#include "algorithms/phases/knomial_allgather.h"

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
    CollCore core = coll_core(ctx->size, choice->values[RADIX], COLL_CORE_PAIRS);
    CollSpread spread = coll_shares_spread(core, call->count);
    const void *operand = coll_core_fold_in(ctx, core, coll_input(call), call->recv, call->count);
    if (coll_in_core(ctx, core))
        coll_knomial_reduce_scatter(ctx, core, operand, call->recv, call->count,
                                    choice->values[FINAL_COPY]);
    coll_spread(ctx, &spread, call->recv);
}

static CollCost cost(const CollChoice *choice, const CollPricing *p)
{
    int radix = (int)choice->values[RADIX];
    int core = coll_fold(p->ranks, radix, COLL_EVEN_PROXIES).core;
    double n = (double)p->count;
    double time = 2 * cost_knomial_phase(p, core, radix, n) + cost_reduce(p, n - n / core) +
                  (choice->values[FINAL_COPY] ? cost_copy(p, n / core) : 0);
    if (core < p->ranks)
        return cost_estimate(time + 2 * cost_message(p, n) + cost_reduce(p, n));
    return (CollCost){time, radix == 2 && p->count % core == 0};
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
