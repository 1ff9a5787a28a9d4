#include "algorithms/phases/lane_allgather.h"

#include "algorithms/phases/own_block.h"

const CollParam coll_param_lane_gather = COLL_NODE_STEP("gather", COLL_GATHER, "binomial");
const CollParam coll_param_lane_allgather = COLL_LEADERS_STEP("allgather", COLL_ALLGATHER, "bruck");
const CollParam coll_param_lane_bcast = COLL_NODE_STEP("bcast", COLL_BCAST, "binomial");

/* From the blocks of a leader's group to those of all ranks. */
static void exchange(const CollContext *ctx, const CollLanes *lanes, const CollChoice *choice,
                     void *own)
{
    const CollSlots *slots = &lanes->slots;
    const CollCall *call = slots->call;
    int64_t of_group = slots->width * call->count, of_lane = slots->nodes * of_group;
    coll_pad_slots(ctx, slots, own, lanes->group.size);
    bool reorders = !coll_slots_in_rank_order(slots);
    void *all = reorders ? coll_scratch(ctx, slots->lanes * of_lane) : call->recv;
    coll_run_on(&lanes->across, choice->inner[COLL_LANE_ALLGATHER],
                &(CollCall){.send = own,
                            .recv = coll_at(ctx, all, lanes->lane * of_lane),
                            .count = of_group});
    if (slots->lanes > 1)
        coll_run_on(&lanes->local, choice->inner[COLL_LANE_LOCAL],
                    &(CollCall){.send = MPI_IN_PLACE, .recv = all, .count = of_lane});
    if (reorders) {
        coll_copy_from_slots(ctx, slots, call->recv, all, call->count);
        coll_scratch_free(ctx, all);
    }
}

void coll_lane_allgather(const CollContext *ctx, const CollChoice *choice, const CollCall *call,
                         int64_t leaders)
{
    CollLanes lanes;
    coll_lanes_init(&lanes, ctx, call, leaders);
    void *own = coll_scratch(ctx, lanes.leads ? lanes.slots.width * call->count : 0);
    coll_run_on(&lanes.group, choice->inner[COLL_LANE_GATHER],
                &(CollCall){.send = coll_own_block(ctx, call), .recv = own, .count = call->count});
    if (lanes.leads)
        exchange(ctx, &lanes, choice, own);
    coll_scratch_free(ctx, own);
    coll_run_on(&lanes.group, choice->inner[COLL_LANE_BCAST],
                &(CollCall){.recv = call->recv, .count = ctx->size * call->count});
    coll_lanes_clear(&lanes);
}

CollCost cost_lane_allgather(const CollChoice *choice, const CollCostArgs *p, int64_t leaders)
{
    int lanes = cost_lanes(p, leaders), width = (int)coll_ceil_div(cost_ppn(p), lanes);
    int64_t of_group = width * p->count, all = p->ranks * p->count;
    double time = cost_on_group(p, width, choice->inner[COLL_LANE_GATHER], p->count) +
                  cost_on_group(p, p->nodes, choice->inner[COLL_LANE_ALLGATHER], of_group) +
                  cost_on_group(p, width, choice->inner[COLL_LANE_BCAST], all);
    if (lanes > 1)
        time += cost_on_group(p, lanes, choice->inner[COLL_LANE_LOCAL], p->nodes * of_group) +
                cost_copy(p, (double)all);
    return cost_estimate(time);
}
