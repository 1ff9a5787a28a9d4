/* Each leader of a node gathers its group's blocks. The node's leaders trade them, so that each has
 * all that is bound for its lane, exchange them in the lanes, and scatter what they got. A pair of
 * nodes exchanges L messages in place of p^2.
 *
 * After:  with all ranks leading, Traeff and Hunold, Cluster 2020.
 * Limits: none. A smaller group sends as much as the largest.
 * Cost:   the four inner algorithms, and three copies of a group's data.
 * Trace:  on nodes {0 1 2 3} {4 5 6 7}, 2 leaders   1>0 3>2 5>4 7>6;  0-2 4-6;  0-4 2-6;  0>1 2>3
 *         4>5 6>7
 */
#include "algorithms/phases/lane_alltoall.h"

enum { LEADERS = COLL_LANE_SORT + 1 };

static const CollParam local = COLL_NODE_STEP("local", COLL_ALLTOALL, "pairwise");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_lane_alltoall(ctx, choice, call, choice->values[LEADERS]);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_lane_alltoall(choice, p, choice->values[LEADERS]);
}

const CollAlgorithm coll_alltoall_multi_leader = {
    .collective = COLL_ALLTOALL,
    .name = "multi_leader",
    .summary = "several leaders a node trade blocks, then exchange them in lanes",
    .params = {[COLL_LANE_COLLECT] = &coll_param_lane_collect,
               [COLL_LANE_ALLTOALL] = &coll_param_lane_alltoall,
               [COLL_LANE_DELIVER] = &coll_param_lane_deliver,
               [COLL_LANE_SORT] = &local,
               [LEADERS] = &coll_param_leaders},
    .cost_formula = "gather(Pn) + scatter(Pn) on p/L, local(pPn/L^2) on L, alltoall(p^2 n/L) on N, "
                    "and 3 C(pPn/L)",
    .cost = cost,
    .run = run,
};
