/* In round i each rank signals the k-1 ranks at multiples of k^i above it round the ring, and so
 * has heard from k times as many after each round.
 *
 * After:  MPICH's barrier of this name, which sends all k-1 signals in the last round too.
 * Limits: none.
 * Cost:   ceil(log_k P) rounds of k-1 signals at any P.
 * Trace:  on 5 ranks, radix 3, rank 0 signals 1 2;  3 1
 */
#include "algorithms/base/algorithm.h"

enum { RADIX };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)call;
    int64_t radix = coll_min(choice->values[RADIX], ctx->size);
    for (int64_t unit = 1; unit < ctx->size; unit *= radix) {
        CollBatch batch = {0};
        for (int64_t multiple = 1; multiple < radix; multiple++) {
            int64_t distance = multiple * unit % ctx->size;
            if (distance == 0)
                continue;
            coll_irecv(ctx, &batch, NULL, 0, coll_neighbor(ctx, -distance));
            coll_isend(ctx, &batch, NULL, 0, coll_neighbor(ctx, distance));
        }
        coll_wait(ctx, &batch);
    }
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t radix = coll_min(choice->values[RADIX], p->ranks);
    double time = 0;
    for (int64_t unit = 1; unit < p->ranks; unit *= radix)
        time += cost_back_to_back(p, (double)(radix - 1), 0);
    return (CollCost){time, radix == 2};
}

const CollAlgorithm coll_barrier_k_dissemination = {
    .collective = COLL_BARRIER,
    .name = "k_dissemination",
    .summary = "signal k-1 ranks round the ring at growing distances",
    .params = {[RADIX] = &coll_param_radix_2},
    .logarithmic = true,
    .cost_formula = "ceil(log_k P) (T(0) + (k-2) g(0))",
    .cost = cost,
    .run = run,
};
