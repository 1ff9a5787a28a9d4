/* The k-nomial exchange: write the vranks of a fold in base k. In each round, those that differ in
 * one digit form a group, and all of a group talk to each other. The top digit may have fewer than
 * k values. Six active ranks with k = 3:
 *
 *   distance 1   {0 1 2} {3 4 5}
 *   distance 3   {0 3} {1 4} {2 5}
 */
#pragma once

#include "algorithms/patterns/fold.h"

typedef struct {
    int distance; /* between neighbours in a group */
    int members;
    int digit; /* this vrank's position in its group */
    int first; /* the vrank with digit 0 */
} CollKnomialGroup;

/* `distance` is a power of the radix below the number of active ranks. */
static inline CollKnomialGroup coll_knomial_group(CollFold fold, int vrank, int64_t distance)
{
    int step = (int)distance;
    int members = (int)coll_max(2, coll_min(fold.radix, fold.active / step));
    int digit = vrank / step % members;
    return (CollKnomialGroup){step, members, digit, vrank - digit * step};
}

/* The real rank of a group's member. */
static inline int coll_knomial_rank(CollFold fold, CollKnomialGroup group, int digit)
{
    return coll_real_rank(fold, group.first + digit * group.distance);
}

typedef enum { COLL_LOWEST_FIRST, COLL_UPWARDS, COLL_DOWNWARDS } CollPeerOrder;

/* The digit of the member that is served `nth`, counted from 1. */
static inline int coll_group_peer(CollKnomialGroup group, CollPeerOrder order, int nth)
{
    if (order == COLL_LOWEST_FIRST)
        return nth <= group.digit ? nth - 1 : nth;
    return coll_ring_step(group.digit, order == COLL_UPWARDS ? nth : -nth, group.members);
}

static inline int coll_knomial_rounds(CollFold fold)
{
    int rounds = 0;
    for (int64_t distance = 1; distance < fold.active; distance *= fold.radix)
        rounds++;
    return rounds;
}

/* The longest distance of any round; 0 if there is no round. */
static inline int coll_knomial_top_distance(CollFold fold)
{
    return fold.active > 1 ? coll_floor_power(fold.active - 1, fold.radix) : 0;
}

/* If the active ranks are a power of the radix: the vrank with the same digits, back to front. */
static inline int coll_reversed_vrank(CollFold fold, int vrank)
{
    int reversed = 0;
    for (int rest = fold.active; rest > 1; rest /= fold.radix, vrank /= fold.radix)
        reversed = reversed * fold.radix + vrank % fold.radix;
    return reversed;
}

/* What is left to `vrank` of `count` elements when each group below `distance` has split its
 * range among its members. */
static inline CollRange coll_knomial_share(CollFold fold, int vrank, int64_t distance,
                                           int64_t count)
{
    CollRange share = {0, count};
    for (int64_t below = 1; below < distance; below *= fold.radix) {
        CollKnomialGroup group = coll_knomial_group(fold, vrank, below);
        share = coll_range_part(share, group.members, group.digit);
    }
    return share;
}
