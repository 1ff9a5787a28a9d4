#include "algorithms/phases/lanes.h"

#include <stdlib.h>

const CollParam coll_param_leaders =
    COLL_NUMBER_PARAM("leaders", 0, 0, "ranks of a node that talk to other nodes; 0 takes all");

CollSlots coll_slots(const CollContext *ctx, const CollCall *call, int64_t leaders)
{
    const CollNodeMap *map = call->node_map;
    if (!map)
        return (CollSlots){call, ctx->size, 1, 1};
    int lanes = leaders > 0 ? (int)coll_min(leaders, map->fewest) : map->fewest;
    return (CollSlots){call, map->nodes, lanes, (int)coll_ceil_div(map->most, lanes)};
}

bool coll_slots_in_rank_order(const CollSlots *slots)
{
    const CollNodeMap *map = slots->call->node_map;
    return !map || (slots->lanes == 1 && map->consecutive && map->fewest == map->most);
}

void coll_copy_now(const CollContext *ctx, CollCopyRun *run)
{
    coll_copy(ctx, run->to, run->from, run->count);
    run->count = 0;
}

void coll_copy_later(const CollContext *ctx, CollCopyRun *run, void *to, const void *from,
                     int64_t count)
{
    if (run->count == 0 || to != coll_at(ctx, run->to, run->count) ||
        from != coll_at(ctx, run->from, run->count)) {
        coll_copy_now(ctx, run);
        *run = (CollCopyRun){to, from, 0};
    }
    run->count += count;
}

static void reorder(const CollContext *ctx, const CollSlots *slots, void *to, const void *from,
                    int64_t count, bool into_slots)
{
    CollCopyRun run = {0};
    int64_t place = 0;
    for (int lane = 0; lane < slots->lanes; lane++) {
        for (int node = 0; node < slots->nodes; node++) {
            for (int slot = 0; slot < slots->width; slot++, place++) {
                int rank = coll_slot_rank(slots, node, lane, slot);
                if (rank < 0 && into_slots)
                    rank = 0;
                if (rank >= 0)
                    coll_copy_later(ctx, &run,
                                    coll_at(ctx, to, (into_slots ? place : rank) * count),
                                    coll_at(ctx, from, (into_slots ? rank : place) * count), count);
            }
        }
    }
    coll_copy_now(ctx, &run);
}

void coll_copy_from_slots(const CollContext *ctx, const CollSlots *slots, void *by_rank,
                          const void *by_slot, int64_t count)
{
    reorder(ctx, slots, by_rank, by_slot, count, false);
}

void coll_copy_to_slots(const CollContext *ctx, const CollSlots *slots, void *by_slot,
                        const void *by_rank, int64_t count)
{
    reorder(ctx, slots, by_slot, by_rank, count, true);
}

void coll_pad_slots(const CollContext *ctx, const CollSlots *slots, void *of_group, int used)
{
    int64_t count = slots->call->count;
    for (int slot = used; slot < slots->width; slot++)
        coll_copy(ctx, coll_at(ctx, of_group, slot * count), of_group, count);
}

static void list_leaders(CollLanes *lanes, const CollContext *ctx, int node)
{
    const CollSlots *slots = &lanes->slots;
    int *local = lanes->lists = malloc((size_t)(slots->lanes + slots->nodes) * sizeof(int));
    if (!local) {
        coll_keep_error(ctx, MPI_ERR_NO_MEM);
        lanes->leads = false;
        return;
    }
    int *across = local + slots->lanes;
    for (int lane = 0; lane < slots->lanes; lane++)
        local[lane] = coll_slot_rank(slots, node, lane, 0);
    for (int other = 0; other < slots->nodes; other++)
        across[other] = coll_slot_rank(slots, other, lanes->lane, 0);
    lanes->local = coll_subgroup(ctx, local, slots->lanes, lanes->lane);
    lanes->across = coll_subgroup(ctx, across, slots->nodes, node);
}

void coll_lanes_init(CollLanes *lanes, const CollContext *ctx, const CollCall *call,
                     int64_t leaders)
{
    *lanes = (CollLanes){.slots = coll_slots(ctx, call, leaders)};
    coll_hierarchy_init(&lanes->levels, ctx, call);
    const CollContext *own = &lanes->levels.node;
    int node = coll_node_of(call, ctx->rank);
    CollRange group = coll_group_of(&lanes->slots, node, 0);
    while (own->rank >= group.start + group.count)
        group = coll_group_of(&lanes->slots, node, ++lanes->lane);
    lanes->group = coll_subgroup(ctx, own->members + group.start, (int)group.count,
                                 own->rank - (int)group.start);
    lanes->leads = lanes->group.rank == 0;
    lanes->local = coll_subgroup(ctx, own->members, 1, 0);
    lanes->across = lanes->levels.leaders;
    if (lanes->leads && lanes->slots.lanes > 1)
        list_leaders(lanes, ctx, node);
}

void coll_lanes_clear(CollLanes *lanes)
{
    free(lanes->lists);
}
