/* An allgather through one or several leaders in each node. */
#pragma once

#include "algorithms/phases/lanes.h"

/* The first parameters of an algorithm that runs it. With one leader, LOCAL is not used. */
enum { COLL_LANE_GATHER, COLL_LANE_ALLGATHER, COLL_LANE_BCAST, COLL_LANE_LOCAL };

extern const CollParam coll_param_lane_gather, coll_param_lane_allgather, coll_param_lane_bcast;

void coll_lane_allgather(const CollContext *ctx, const CollChoice *choice, const CollCall *call,
                         int64_t leaders);
CollCost cost_lane_allgather(const CollChoice *choice, const CollCostArgs *p, int64_t leaders);
