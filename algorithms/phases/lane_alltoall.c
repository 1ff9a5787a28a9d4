/* What one group sends to another is a tile: for each sender's slot, a block for each receiver's.
 */
#include "algorithms/phases/lane_alltoall.h"

const CollParam coll_param_lane_collect = COLL_NODE_STEP("gather", COLL_GATHER, "basic_linear");
const CollParam coll_param_lane_alltoall = COLL_LEADERS_STEP("alltoall", COLL_ALLTOALL, "pairwise");
const CollParam coll_param_lane_deliver = COLL_NODE_STEP("scatter", COLL_SCATTER, "basic_linear");

static int64_t tile_length(const CollSlots *slots)
{
    return slots->call->count * slots->width * slots->width;
}

/* From a row of P blocks for each rank of the group to tiles, by receiving lane and then node.
 * Unused slots get some other block. */
static void pack(const CollContext *ctx, const CollLanes *lanes, void *tiles, const void *rows)
{
    const CollSlots *slots = &lanes->slots;
    int64_t count = slots->call->count;
    CollCopyRun run = {0};
    for (int tile = 0; tile < slots->lanes * slots->nodes; tile++) {
        for (int64_t sender = 0; sender < slots->width; sender++) {
            int64_t place = ((int64_t)tile * slots->width + sender) * slots->width;
            for (int slot = 0; slot < slots->width; slot++) {
                int to = coll_slot_rank(slots, tile % slots->nodes, tile / slots->nodes, slot);
                coll_copy_later(
                    ctx, &run, coll_at(ctx, tiles, (place + slot) * count),
                    coll_at(ctx, rows,
                            (sender % lanes->group.size * ctx->size + coll_max(to, 0)) * count),
                    count);
            }
        }
    }
    coll_copy_now(ctx, &run);
}

/* From tiles by sending node and then lane to a row for each rank of the group. */
static void unpack(const CollContext *ctx, const CollLanes *lanes, void *rows, const void *tiles)
{
    const CollSlots *slots = &lanes->slots;
    int64_t count = slots->call->count;
    CollCopyRun run = {0};
    for (int64_t receiver = 0; receiver < lanes->group.size; receiver++) {
        for (int tile = 0; tile < slots->nodes * slots->lanes; tile++) {
            for (int slot = 0; slot < slots->width; slot++) {
                int from = coll_slot_rank(slots, tile / slots->lanes, tile % slots->lanes, slot);
                int64_t place = ((int64_t)tile * slots->width + slot) * slots->width + receiver;
                if (from >= 0)
                    coll_copy_later(ctx, &run,
                                    coll_at(ctx, rows, (receiver * ctx->size + from) * count),
                                    coll_at(ctx, tiles, place * count), count);
            }
        }
    }
    coll_copy_now(ctx, &run);
}

/* Each leader gets its node's tiles for its own lane, by receiving node and then sending lane. */
static void sort_into_lanes(const CollContext *ctx, const CollLanes *lanes, const CollChoice *local,
                            void *tiles, void *spare)
{
    const CollSlots *slots = &lanes->slots;
    int64_t length = tile_length(slots), place = 0;
    coll_run_on(&lanes->local, local,
                &(CollCall){.send = tiles, .recv = spare, .count = slots->nodes * length});
    for (int node = 0; node < slots->nodes; node++)
        for (int64_t lane = 0; lane < slots->lanes; lane++)
            coll_copy(ctx, coll_at(ctx, tiles, place++ * length),
                      coll_at(ctx, spare, (lane * slots->nodes + node) * length), length);
}

/* `incoming` may be `outgoing`. */
static void exchange(const CollContext *ctx, const CollLanes *lanes, const CollChoice *choice,
                     const void *outgoing, void *incoming)
{
    const CollSlots *slots = &lanes->slots;
    int64_t per_node = slots->lanes * tile_length(slots);
    void *tiles = coll_scratch(ctx, slots->nodes * per_node);
    void *spare = coll_scratch(ctx, slots->nodes * per_node);
    pack(ctx, lanes, tiles, outgoing);
    if (slots->lanes > 1)
        sort_into_lanes(ctx, lanes, choice->inner[COLL_LANE_SORT], tiles, spare);
    coll_run_on(&lanes->across, choice->inner[COLL_LANE_ALLTOALL],
                &(CollCall){.send = tiles, .recv = spare, .count = per_node});
    unpack(ctx, lanes, incoming, spare);
    coll_scratch_free(ctx, spare);
    coll_scratch_free(ctx, tiles);
}

void coll_lane_alltoall(const CollContext *ctx, const CollChoice *choice, const CollCall *call,
                        int64_t leaders)
{
    CollLanes lanes;
    coll_lanes_init(&lanes, ctx, call, leaders);
    if (lanes.group.size == 1) {
        exchange(ctx, &lanes, choice, coll_input(call), call->recv);
    } else {
        int64_t row = ctx->size * call->count;
        void *rows = coll_scratch(ctx, lanes.leads ? lanes.group.size * row : 0);
        coll_run_on(&lanes.group, choice->inner[COLL_LANE_COLLECT],
                    &(CollCall){.send = coll_input(call), .recv = rows, .count = row});
        if (lanes.leads)
            exchange(ctx, &lanes, choice, rows, rows);
        coll_run_on(&lanes.group, choice->inner[COLL_LANE_DELIVER],
                    &(CollCall){.send = rows, .recv = call->recv, .count = row});
        coll_scratch_free(ctx, rows);
    }
    coll_lanes_clear(&lanes);
}

CollCost cost_lane_alltoall(const CollChoice *choice, const CollCostArgs *p, int64_t leaders)
{
    int lanes = cost_lanes(p, leaders), width = (int)coll_ceil_div(cost_ppn(p), lanes);
    int64_t row = p->ranks * p->count, tile = p->count * width * width;
    double copy = cost_copy(p, (double)(width * row));
    double time =
        2 * copy + cost_on_group(p, p->nodes, choice->inner[COLL_LANE_ALLTOALL], lanes * tile);
    if (width > 1)
        time += cost_on_group(p, width, choice->inner[COLL_LANE_COLLECT], row) +
                cost_on_group(p, width, choice->inner[COLL_LANE_DELIVER], row);
    if (lanes > 1)
        time += copy + cost_on_group(p, lanes, choice->inner[COLL_LANE_SORT], p->nodes * tile);
    return cost_estimate(time);
}
