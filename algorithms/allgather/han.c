/* Each node gathers at its leader, the leaders allgather, and each passes all blocks on in its
 * node.
 *
 * After:  Open MPI's coll/han, allgather intra, where coll/tuned picks the steps.
 * Limits: none. A smaller node sends as much as the largest.
 * Cost:   the three inner algorithms, and a copy of all blocks unless nodes are equal runs of
 *         ranks.
 * Trace:  on nodes {0 1 2} {3 4 5}   gather at 0 and at 3;  0-3;  bcast from 0 and from 3
 */
#include "algorithms/phases/lane_allgather.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_lane_allgather(ctx, choice, call, 1);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_lane_allgather(choice, p, 1);
}

const CollAlgorithm coll_allgather_han = {
    .collective = COLL_ALLGATHER,
    .name = "han",
    .summary = "gather in each node, allgather between leaders, bcast in each node",
    .params = {[COLL_LANE_GATHER] = &coll_param_lane_gather,
               [COLL_LANE_ALLGATHER] = &coll_param_lane_allgather,
               [COLL_LANE_BCAST] = &coll_param_lane_bcast},
    .logarithmic = true,
    .cost_formula = "gather(n) on p + allgather(pn) on N + bcast(Pn) on p",
    .cost = cost,
    .run = run,
};
