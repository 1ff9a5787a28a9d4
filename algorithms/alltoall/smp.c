/* Each node gathers all its blocks at its leader, the leaders exchange one message for each pair of
 * nodes, and each scatters what it got.
 *
 * After:  Traeff and Rougier, EuroMPI 2014.
 * Limits: none. A leader holds p times a rank's data, and a smaller node sends as much as the
 *         largest.
 * Cost:   the three inner algorithms, and two copies of a node's data.
 * Trace:  on nodes {0 1 2} {3 4 5}   gather at 0 and at 3;  0-3;  scatter from 0 and from 3
 */
#include "algorithms/phases/lane_alltoall.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_lane_alltoall(ctx, choice, call, 1);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_lane_alltoall(choice, p, 1);
}

const CollAlgorithm coll_alltoall_smp = {
    .collective = COLL_ALLTOALL,
    .name = "smp",
    .summary = "gather in each node, alltoall between leaders, scatter in each node",
    .params = {[COLL_LANE_COLLECT] = &coll_param_lane_collect,
               [COLL_LANE_ALLTOALL] = &coll_param_lane_alltoall,
               [COLL_LANE_DELIVER] = &coll_param_lane_deliver},
    .cost_formula = "gather(Pn) + scatter(Pn) on p, alltoall(p^2 n) on N, and 2 C(pPn)",
    .cost = cost,
    .run = run,
};
