/* The vector is cut into P blocks. Each goes round the ring once to be reduced and once more to be
 * shared, so no link carries more than twice the vector.
 *
 * After:  Open MPI's coll/tuned, allreduce 4.
 * Limits: each block starts at another rank, so the operation must commute.
 * Cost:   2(P-1) steps of one block.
 * Trace:  on 5 ranks, block 2 is reduced along 2>3>4>0>1 and shared along 1>2>3>4>0.
 */
#include "algorithms/phases/ring.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_ring_allreduce(ctx, call, 1);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_ring_allreduce(p, 1);
}

const CollAlgorithm coll_allreduce_ring = {
    .collective = COLL_ALLREDUCE,
    .name = "ring",
    .summary = "reduce-scatter and allgather round a ring",
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .cost_formula = "C(n) + (P-1) (2 T(n/P) + R(n/P))",
    .cost = cost,
    .run = run,
};
