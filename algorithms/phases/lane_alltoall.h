/* An alltoall through one or several leaders in each node. */
#pragma once

#include "algorithms/phases/lanes.h"

/* The first parameters of an algorithm that runs it. With one leader, SORT is not used. */
enum { COLL_LANE_COLLECT, COLL_LANE_ALLTOALL, COLL_LANE_DELIVER, COLL_LANE_SORT };

extern const CollParam coll_param_lane_collect, coll_param_lane_alltoall, coll_param_lane_deliver;

void coll_lane_alltoall(const CollContext *ctx, const CollChoice *choice, const CollCall *call,
                        int64_t leaders);
CollCost cost_lane_alltoall(const CollChoice *choice, const CollCostArgs *p, int64_t leaders);
