/* The prefix from an exscan and the total from an allreduce, as applications usually write it.
 *
 * After:  common practice.
 * Limits: those of the inner algorithms.
 * Cost:   both of them, and in place a copy that saves the input from the exscan.
 * Trace:  inputs a b c d e   exscan - a ab abc abcd;  allreduce abcde everywhere
 */
#include "algorithms/base/algorithm.h"

enum { EXSCAN, ALLREDUCE };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    if (call->send == MPI_IN_PLACE)
        coll_copy(ctx, call->total, call->recv, call->count);
    coll_run_on(ctx, choice->inner[EXSCAN], call);

    CollCall allreduce = *call;
    allreduce.recv = call->total;
    coll_run_on(ctx, choice->inner[ALLREDUCE], &allreduce);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_inner(p, choice->inner[EXSCAN], p->count).time +
                         cost_inner(p, choice->inner[ALLREDUCE], p->count).time);
}

const CollAlgorithm coll_prefix_total_exscan_allreduce = {
    .collective = COLL_PREFIX_TOTAL,
    .name = "exscan_allreduce",
    .summary = "an exscan, then an allreduce for the total",
    .params = {[EXSCAN] = &coll_param_exscan, [ALLREDUCE] = &coll_param_allreduce},
    .logarithmic = true,
    .cost_formula = "exscan(n) + allreduce(n)",
    .cost = cost,
    .run = run,
};
