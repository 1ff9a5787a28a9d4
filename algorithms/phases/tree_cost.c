#include "algorithms/phases/tree.h"

CollTreeProfile coll_profile_chains(int ranks, int chains)
{
    int width = coll_tree_chains(ranks, chains).width;
    int longest = (ranks - 2) % width + 1;
    return (CollTreeProfile){(int)coll_ceil_div(ranks - 1, width), longest - 1, width,
                             longest == width};
}

CollTreeProfile coll_profile_binary(int ranks)
{
    int depth = coll_floor_log2(ranks);
    int on_last_level = ranks - (1 << depth) + 1;
    return (CollTreeProfile){depth, coll_floor_log2(on_last_level), ranks > 2 ? 2 : 1,
                             on_last_level == 1 << depth};
}

CollTreeProfile coll_profile_binomial(int ranks)
{
    bool full = coll_is_power_of_two(ranks);
    return (CollTreeProfile){coll_floor_log2(ranks), !full, coll_ceil_log2(ranks), full};
}

CollTreeProfile coll_profile_knomial(int ranks, int radix)
{
    int unit = coll_floor_power(ranks - 1, radix);
    int on_top_level = (ranks - 1) / unit;
    int full_levels = 0;
    for (int rest = unit; rest > 1; rest /= radix)
        full_levels++;
    int full_subtrees = ranks / unit - 1;
    /* The slowest path enters the last full subtree, or else passes all of the top level. */
    int top_siblings = full_subtrees > 0 ? full_subtrees - 1 : on_top_level;
    return (CollTreeProfile){full_levels + (full_subtrees > 0),
                             full_levels * (radix - 2) + top_siblings,
                             full_levels * (radix - 1) + on_top_level, ranks % unit == 0};
}

CollCost cost_tree_bcast(const CollCostArgs *p, CollTreeProfile tree, int64_t segment_bytes)
{
    int64_t segment = coll_segment_length(segment_bytes, p->element_bytes, p->count);
    int64_t later = coll_ceil_div(p->count, segment) - 1;
    double next_child = cost_fan_out_gap(p, segment);
    double next_segment = cost_longer(tree.widest * next_child, cost_gap(p, segment));
    double time = tree.hops * cost_message(p, segment) + tree.siblings * next_child +
                  (double)later * next_segment;
    return (CollCost){time, tree.exact && later == 0};
}

CollCost cost_tree_reduce(const CollCostArgs *p, CollTreeProfile tree, int64_t segment_bytes)
{
    int64_t segment = coll_segment_length(segment_bytes, p->element_bytes, p->count);
    int64_t later = coll_ceil_div(p->count, segment) - 1;
    double reduce = cost_reduce(p, segment);
    double time =
        tree.hops * (cost_message(p, segment) + reduce) +
        (double)(tree.siblings + later * tree.widest) * cost_longer(cost_gap(p, segment), reduce);
    return (CollCost){time, tree.exact && tree.siblings == 0 && later == 0};
}
