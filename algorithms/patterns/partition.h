/* Which range of a vector each member of a k-nomial group holds: before that round of an allgather,
 * and after the same round of the reduce-scatter that runs the other way. */
#pragma once

#include "algorithms/patterns/knomial.h"

typedef struct {
    CollFold fold;
    CollBlocks blocks;
    enum { COLL_BY_RANK, COLL_BY_VRANK, COLL_BY_ELEMENT } unit;
    bool distance_halving; /* of the allgather, which then starts from coll_reversed_vrank() */
} CollPartition;

/* A block for each rank. A proxy holds those of its extra ranks too. */
static inline CollPartition coll_partition_by_rank(CollFold fold, CollBlocks blocks)
{
    return (CollPartition){fold, blocks, COLL_BY_RANK, .distance_halving = false};
}

/* As in MPICH: a block for each active rank, of which the last takes all that is left. */
static inline CollPartition coll_partition_by_vrank(CollFold fold, CollBlocks blocks)
{
    return (CollPartition){fold, blocks, COLL_BY_VRANK, .distance_halving = true};
}

/* As in UCC: each group splits its range evenly, the nearest group first. */
static inline CollPartition coll_partition_by_element(CollFold fold, int64_t count)
{
    return (CollPartition){fold, {.total = count}, COLL_BY_ELEMENT, .distance_halving = true};
}

typedef struct {
    CollKnomialGroup group;
    CollRange units; /* that its members hold between them */
} CollKnomialRound;

static inline CollKnomialRound coll_knomial_round(const CollPartition *partition, int vrank,
                                                  int64_t distance)
{
    CollFold fold = partition->fold;
    CollKnomialGroup group = coll_knomial_group(fold, vrank, distance);
    int64_t all = partition->unit == COLL_BY_ELEMENT ? partition->blocks.total : fold.active;
    CollRange run = {group.first - group.first % group.distance, group.members * distance};
    return (CollKnomialRound){
        group, partition->distance_halving ? coll_knomial_share(fold, vrank, distance, all) : run};
}

/* The elements that a member holds. */
static inline CollRange coll_knomial_part(const CollPartition *partition,
                                          const CollKnomialRound *round, int digit)
{
    CollRange part = coll_range_part(round->units, round->group.members, digit);
    if (partition->unit == COLL_BY_ELEMENT)
        return part;
    if (partition->unit == COLL_BY_RANK)
        return coll_fold_blocks(partition->fold, &partition->blocks, (int)part.start,
                                (int)part.count);
    CollRange range = coll_block_span(&partition->blocks, part.start, part.start + part.count);
    if (part.start + part.count == partition->fold.active)
        range.count = partition->blocks.total - range.start;
    return range;
}
