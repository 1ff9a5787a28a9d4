/* What the algorithms of Open MPI's han share. A node's leader is the rank that has the root's
 * index in it, so the root is a leader and needs no extra hop. A node with too few ranks for that,
 * which han itself refuses, is led by its last. */
#pragma once

#include "algorithms/base/schedule.h"
#include "algorithms/phases/hierarchy.h"

typedef struct {
    CollHierarchy levels; /* `leaders` is only for a rank that leads */
    bool leads;
    int leader; /* its number in this node */
    int root_node;
    int *lists; /* the leaders in the order of their nodes, then with the root first; or NULL */
} CollHan;

/* `han` must stay where it is. */
void coll_han_init(CollHan *han, const CollContext *ctx, const CollCall *call, int root);
void coll_han_clear(CollHan *han);

/* Runs a step that is rooted at the node's leader, or at the root's node. The second and third do
 * nothing unless this rank leads, and the third only starts it. */
void coll_han_in_node(const CollHan *han, const CollChoice *choice, CollCall step);
void coll_han_between_nodes(const CollHan *han, const CollChoice *choice, CollCall step);
void coll_han_start(const CollHan *han, CollSchedule *schedule, const CollChoice *choice,
                    CollCall step);

/* Reduces in each node and then between the leaders. `result` only matters at their root. */
void coll_han_reduce(const CollHan *han, const CollChoice *local, const CollChoice *between,
                     const void *input, void *result, int64_t count);

/* A pipeline's segments. Those before the first and after the last are empty. */
typedef struct {
    int64_t count, length, n;
} CollSegments;

static inline CollSegments coll_segments(int64_t bytes, int64_t element_bytes, int64_t count)
{
    int64_t length = coll_segment_length(bytes, element_bytes, count);
    return (CollSegments){count, length, coll_ceil_div(count, length)};
}

static inline CollRange coll_segment_at(CollSegments segments, int64_t index)
{
    if (index < 0 || index >= segments.n)
        return (CollRange){0, 0};
    int64_t start = index * segments.length;
    return (CollRange){start, coll_min(segments.length, segments.count - start)};
}

/* The inner algorithm `full`, or `tail` for a last segment that is shorter than the others. */
static inline const CollChoice *coll_for_segment(const CollChoice *choice, int full, int tail,
                                                 CollSegments segments, CollRange segment)
{
    return choice->inner[segment.count < segments.length ? tail : full];
}

static inline CollCost cost_two_stages(CollSegments segments, double first, double second)
{
    return cost_estimate(first + second + (double)(segments.n - 1) * cost_longer(first, second));
}

extern const CollParam coll_param_han_segment, coll_param_ibcast, coll_param_ireduce,
    coll_param_tail_ireduce;

/* The library decides anew for the tail, so it may get another algorithm than the step `key`. */
#define COLL_TAIL_PARAM(key, collective, where)                                                    \
    {                                                                                              \
        .name = "tail_" key, .kind = COLL_PARAM_ALGORITHM, .preset = (key), .follows = true,       \
        .help = "the same step for a shorter last segment", .inner = (collective),                 \
        .scope = (where)                                                                           \
    }
