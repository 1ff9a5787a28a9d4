/* Several leaders in a node. Its ranks are cut into as many runs, the groups, each led by its first
 * rank; the leaders with the same number in all nodes form a lane. One lane is the usual hierarchy.
 *
 * Between nodes, blocks travel in slots: `width` of them for each group, of which a smaller group
 * fills the last with spare copies. So every leader sends as much as every other, whatever the
 * nodes hold. */
#pragma once

#include "algorithms/phases/hierarchy.h"

typedef struct {
    const CollCall *call;
    int nodes, lanes;
    int width; /* the ranks of the largest group */
} CollSlots;

/* At most as many lanes as the smallest node has ranks, which is also what 0 `leaders` means. */
CollSlots coll_slots(const CollContext *ctx, const CollCall *call, int64_t leaders);

/* The ranks of a group, by their numbers in the node. */
static inline CollRange coll_group_of(const CollSlots *slots, int node, int lane)
{
    return coll_range_part((CollRange){0, coll_node_size(slots->call, node)}, slots->lanes, lane);
}

/* The rank in a slot, or -1 if it is unused. */
static inline int coll_slot_rank(const CollSlots *slots, int node, int lane, int slot)
{
    CollRange group = coll_group_of(slots, node, lane);
    return slot < group.count ? coll_node_member(slots->call, node, (int)group.start + slot) : -1;
}

/* Whether the slots, by lane and then by node, hold all ranks in order. */
bool coll_slots_in_rank_order(const CollSlots *slots);

/* Copy the blocks of all ranks from that order into rank order, and back. */
void coll_copy_from_slots(const CollContext *ctx, const CollSlots *slots, void *by_rank,
                          const void *by_slot, int64_t count);
void coll_copy_to_slots(const CollContext *ctx, const CollSlots *slots, void *by_slot,
                        const void *by_rank, int64_t count);

/* Fills the slots after the `used` first ones of a group, so that nothing unwritten is sent. */
void coll_pad_slots(const CollContext *ctx, const CollSlots *slots, void *of_group, int used);

/* Joins copies that follow each other at both ends into one. Starts as {0}. */
typedef struct {
    void *to;
    const void *from;
    int64_t count;
} CollCopyRun;

void coll_copy_later(const CollContext *ctx, CollCopyRun *run, void *to, const void *from,
                     int64_t count);
void coll_copy_now(const CollContext *ctx, CollCopyRun *run);

typedef struct {
    CollSlots slots;
    CollHierarchy levels;
    CollContext group;
    int lane; /* the number of that group */
    bool leads;
    CollContext local, across; /* only if it leads: the node's leaders, and its lane */
    int *lists;                /* of their members, or NULL */
} CollLanes;

/* `lanes` must stay where it is. */
void coll_lanes_init(CollLanes *lanes, const CollContext *ctx, const CollCall *call,
                     int64_t leaders);
void coll_lanes_clear(CollLanes *lanes);

extern const CollParam coll_param_leaders;

static inline int cost_lanes(const CollCostArgs *p, int64_t leaders)
{
    int fewest = p->ranks / p->nodes;
    return leaders > 0 ? (int)coll_min(leaders, fewest) : fewest;
}
