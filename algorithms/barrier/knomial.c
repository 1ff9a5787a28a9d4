/* Groups of `radix` ranks all signal each other, at distances 1, k, k^2, ...
 *
 * After:  UCC's TL/UCP barrier of this name.
 * Limits: none.
 * Cost:   log_k P rounds of k-1 signals, and two more for a pair of the fold.
 * Trace:  on 7 ranks, radix 3   1>0;  {0 2 3} {4 5 6};  {0 4} {2 5} {3 6};  0>1
 */
#include "algorithms/phases/exchange.h"

enum { RADIX };

static const CollParam radix = COLL_NUMBER_PARAM("radix", 8, 2, "ranks in a group");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)call;
    CollFold fold = coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_PAIRS);
    coll_exchange_between_buffers(ctx, fold, NULL, NULL, 0);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_exchange(p, coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_PAIRS), 0);
}

const CollAlgorithm coll_barrier_knomial = {
    .collective = COLL_BARRIER,
    .name = "knomial",
    .summary = "exchange signals in groups of k",
    .params = {[RADIX] = &radix},
    .logarithmic = true,
    .cost_formula = COST_SIGNALS,
    .cost = cost,
    .run = run,
};
