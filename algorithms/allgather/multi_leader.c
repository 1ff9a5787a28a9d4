/* Each leader of a node gathers its group's blocks and allgathers them in its lane. The node's
 * leaders then allgather what they got, and each passes everything on to its group. A block still
 * enters a node once, but several ranks drive the network and share the copying.
 *
 * After:  Kandalla et al., IPDPS 2009; with all ranks leading, Traeff and Hunold, Cluster 2020.
 * Limits: none. A smaller group sends as much as the largest.
 * Cost:   the four inner algorithms and a copy of all blocks.
 * Trace:  on nodes {0 1 2 3} {4 5 6 7}, 2 leaders   1>0 3>2 5>4 7>6;  0-4 2-6;  0-2 4-6;  0>1 2>3
 *         4>5 6>7
 */
#include "algorithms/phases/lane_allgather.h"

enum { LEADERS = COLL_LANE_LOCAL + 1 };

static const CollParam local = COLL_NODE_STEP("local", COLL_ALLGATHER, "recursive_doubling");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_lane_allgather(ctx, choice, call, choice->values[LEADERS]);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_lane_allgather(choice, p, choice->values[LEADERS]);
}

const CollAlgorithm coll_allgather_multi_leader = {
    .collective = COLL_ALLGATHER,
    .name = "multi_leader",
    .summary = "several leaders a node allgather in lanes, then among themselves",
    .params = {[COLL_LANE_GATHER] = &coll_param_lane_gather,
               [COLL_LANE_ALLGATHER] = &coll_param_lane_allgather,
               [COLL_LANE_BCAST] = &coll_param_lane_bcast,
               [COLL_LANE_LOCAL] = &local,
               [LEADERS] = &coll_param_leaders},
    .logarithmic = true,
    .cost_formula =
        "gather(n) + bcast(Pn) on p/L, allgather(pn/L) on N, local(Pn/L) on L, and C(Pn)",
    .cost = cost,
    .run = run,
};
