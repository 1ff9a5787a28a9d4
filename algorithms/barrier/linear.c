/* Every rank reports to rank 0, which then releases them one by one.
 *
 * After:  Open MPI's coll/tuned, barrier 1.
 * Limits: none.
 * Cost:   2(P-1) messages at rank 0.
 * Trace:  on 5 ranks   1>0 2>0 3>0 4>0;  0>1, 0>2, 0>3, 0>4
 */
#include "algorithms/base/algorithm.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice, (void)call;
    if (ctx->rank > 0) {
        coll_signal(ctx, 0);
        coll_await_signal(ctx, 0);
        return;
    }
    CollBatch reports = {0};
    for (int rank = 1; rank < ctx->size; rank++)
        coll_irecv(ctx, &reports, NULL, 0, rank);
    coll_wait(ctx, &reports);
    for (int rank = 1; rank < ctx->size; rank++)
        coll_signal(ctx, rank);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return (CollCost){2 * cost_back_to_back(p, p->ranks - 1, 0), p->ranks == 2};
}

const CollAlgorithm coll_barrier_linear = {
    .collective = COLL_BARRIER,
    .name = "linear",
    .summary = "report to rank 0, which releases everyone",
    .cost_formula = "2 T(0) + 2(P-2) g(0)",
    .cost = cost,
    .run = run,
};
