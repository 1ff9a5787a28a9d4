/* A power of `radix` ranks, each standing for a run of up to `radix`, signal each other in groups.
 *
 * After:  MPICH's barrier of this name: its allreduce recexch of nothing.
 * Limits: none.
 * Cost:   log_k P rounds of k-1 signals, and two more to fold.
 * Trace:  on 7 ranks, radix 3   0>2 1>2 3>5 4>5;  {2 5 6};  2>1 2>0 5>4 5>3
 */
#include "algorithms/phases/exchange.h"

enum { RADIX, SINGLE_PHASE_RECV };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)call;
    coll_exchange_in_place(ctx, coll_fold(ctx->size, choice->values[RADIX], COLL_FOLD_RUNS), NULL,
                           0, !choice->values[SINGLE_PHASE_RECV]);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_exchange(p, coll_fold(p->ranks, choice->values[RADIX], COLL_FOLD_RUNS), 0);
}

const CollAlgorithm coll_barrier_recexch = {
    .collective = COLL_BARRIER,
    .name = "recexch",
    .summary = "fold runs of ranks to a power of k, and exchange signals in groups of k",
    .params = {[RADIX] = &coll_param_radix_2, [SINGLE_PHASE_RECV] = &coll_param_single_phase_recv},
    .logarithmic = true,
    .cost_formula = COST_SIGNALS,
    .cost = cost,
    .run = run,
};
