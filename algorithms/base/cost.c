#include "algorithms/base/cost.h"

CollCost cost_inner(const CollCostArgs *p, const CollChoice *choice, int64_t count)
{
    const CollCollectiveInfo *info = &coll_collectives[choice->algorithm->collective];
    if (count == 0 && info->has_data)
        return cost_exact(0);
    if (p->ranks == 1) {
        int copies = info->has_total + (info->has_in_place && info->prefix != COLL_EXCLUSIVE);
        return cost_exact(copies * cost_copy(p, (double)count));
    }
    CollCostArgs inner = *p;
    inner.count = count;
    return choice->algorithm->cost(choice, &inner);
}

double cost_on_group(const CollCostArgs *p, int ranks, const CollChoice *choice, int64_t count)
{
    CollCostArgs group = *p;
    group.ranks = group.nodes = ranks;
    return cost_inner(&group, choice, count).time;
}

double cost_halving(const CollCostArgs *p, int ranks, double elements)
{
    double time = 0;
    for (; ranks > 1; ranks /= 2) {
        elements /= 2;
        time += cost_message(p, elements);
    }
    return time;
}

CollCost cost_block_by_block(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_exact(cost_copy(p, p->count) + (p->ranks - 1) * cost_message(p, p->count));
}

CollCost cost_all_blocks_at_once(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return (CollCost){cost_copy(p, p->count) + cost_back_to_back(p, p->ranks - 1, p->count),
                      p->ranks == 2};
}
