/* Blocks are filed by how far they have to go. Round i moves those whose distance has bit i set by
 * 2^i ranks, all in one message: few messages, but a block travels up to lg P times.
 *
 * After:  Open MPI's coll/tuned, alltoall 3. The library describes a round's blocks with a
 *         datatype; here they are packed into the output buffer.
 * Limits: none.
 * Cost:   ceil(lg P) rounds of about P/2 blocks, each packed and unpacked.
 * Trace:  on 6 ranks   distances 1 3 5 move by 1;  2 3 by 2;  4 5 by 4
 */
#include "algorithms/phases/bruck.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_bruck_alltoall(ctx, call, 2);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_bruck_alltoall(p, 2);
}

const CollAlgorithm coll_alltoall_modified_bruck = {
    .collective = COLL_ALLTOALL,
    .name = "modified_bruck",
    .summary = "route blocks by the bits of their distance",
    .cost_formula = "2 C(Pn) + ceil(lg P) (T(Pn/2) + 2 C(Pn/2))",
    .cost = cost,
    .run = run,
};
