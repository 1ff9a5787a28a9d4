/* Ways to cut a vector into blocks and segments. All lengths are in elements. */
#pragma once

#include "algorithms/patterns/arithmetic.h"

typedef struct {
    int64_t start, count;
} CollRange;

typedef struct {
    int64_t total;
    int64_t length; /* of a block, except that the first `longer` have one element more */
    int64_t longer;
    const int64_t *offsets; /* if not NULL, where each block starts and the last one ends */
    const int64_t *starts;  /* if not NULL, where coll_block() finds them instead: displacements */
} CollBlocks;

/* 10 in 4: 3 3 2 2. */
static inline CollBlocks coll_blocks_balanced(int64_t total, int64_t n_blocks)
{
    return (CollBlocks){.total = total, .length = total / n_blocks, .longer = total % n_blocks};
}

/* 10 in 4: 3 3 3 1. Several blocks at the end may be empty. */
static inline CollBlocks coll_blocks_rounded_up(int64_t total, int64_t n_blocks)
{
    return (CollBlocks){.total = total, .length = coll_ceil_div(total, n_blocks)};
}

static inline CollBlocks coll_blocks_equal(int64_t length, int64_t n_blocks)
{
    return (CollBlocks){.total = length * n_blocks, .length = length};
}

static inline CollBlocks coll_blocks_at(const int64_t *offsets, int n_blocks)
{
    return (CollBlocks){.total = offsets[n_blocks], .offsets = offsets};
}

/* `index` may be the number of blocks, which gives the total. */
static inline int64_t coll_block_start(const CollBlocks *blocks, int64_t index)
{
    if (blocks->offsets)
        return blocks->offsets[index];
    return coll_min(index * blocks->length + coll_min(index, blocks->longer), blocks->total);
}

/* The blocks from `first` up to, but without, `end`. */
static inline CollRange coll_block_span(const CollBlocks *blocks, int64_t first, int64_t end)
{
    int64_t start = coll_block_start(blocks, first);
    return (CollRange){start, coll_block_start(blocks, end) - start};
}

static inline CollRange coll_block(const CollBlocks *blocks, int64_t index)
{
    CollRange block = coll_block_span(blocks, index, index + 1);
    return blocks->starts ? (CollRange){blocks->starts[index], block.count} : block;
}

static inline int64_t coll_longest_block(const CollBlocks *blocks, int n_blocks)
{
    int64_t longest = coll_block(blocks, 0).count;
    for (int i = 1; blocks->offsets && i < n_blocks; i++)
        longest = coll_max(longest, coll_block(blocks, i).count);
    return longest;
}

/* Block `index` of a balanced split of `whole`. */
static inline CollRange coll_range_part(CollRange whole, int64_t n_parts, int64_t index)
{
    CollBlocks parts = coll_blocks_balanced(whole.count, n_parts);
    CollRange part = coll_block(&parts, index);
    return (CollRange){whole.start + part.start, part.count};
}

/* The lower half is the shorter one. */
static inline CollRange coll_range_half(CollRange whole, bool upper)
{
    int64_t lower = whole.count / 2;
    return upper ? (CollRange){whole.start + lower, whole.count - lower}
                 : (CollRange){whole.start, lower};
}

/* Open MPI's rule: the nearest whole number of elements, a tie going down. A size below one
 * element, such as 0, leaves the vector whole. */
static inline int64_t coll_segment_length(int64_t segment_bytes, int64_t element_bytes,
                                          int64_t count)
{
    if (segment_bytes < element_bytes)
        return count;
    return coll_min((segment_bytes + (element_bytes - 1) / 2) / element_bytes, count);
}
