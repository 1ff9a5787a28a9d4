#include "algorithms/patterns/tree.h"

#include "algorithms/patterns/blocks.h"

enum { MAX_CHAINS = 32 };

static int existing(const CollTree *tree, int64_t rank)
{
    return rank < tree->ranks ? (int)rank : COLL_NO_RANK;
}

int coll_tree_children(const CollTree *tree, int rank)
{
    int children = 0;
    while (tree->child(tree, rank, children) != COLL_NO_RANK)
        children++;
    return children;
}

static bool heads_a_chain(const CollTree *tree, int rank)
{
    CollBlocks chains = coll_blocks_balanced(tree->ranks - 1, tree->width);
    int64_t past_longer = rank - 1 - chains.longer * (chains.length + 1);
    return past_longer < 0 ? (rank - 1) % (chains.length + 1) == 0
                           : past_longer % chains.length == 0;
}

static int chain_parent(const CollTree *tree, int rank)
{
    if (rank == 0)
        return COLL_NO_RANK;
    return heads_a_chain(tree, rank) ? 0 : rank - 1;
}

static int chain_child(const CollTree *tree, int rank, int index)
{
    if (rank > 0)
        return index > 0 || heads_a_chain(tree, rank + 1) ? COLL_NO_RANK : rank + 1;
    if (index >= tree->width)
        return COLL_NO_RANK;
    return (int)coll_range_part((CollRange){1, tree->ranks - 1}, tree->width, index).start;
}

CollTree coll_tree_chains(int ranks, int chains)
{
    int width = (int)coll_min(coll_min(chains, MAX_CHAINS), ranks - 1);
    return (CollTree){chain_parent, chain_child, ranks, width};
}

static int binary_parent(const CollTree *tree, int rank)
{
    (void)tree;
    if (rank == 0)
        return COLL_NO_RANK;
    int level_above = coll_floor_power(rank + 1, 2) / 2;
    return level_above - 1 + (rank + 1) % level_above;
}

static int binary_child(const CollTree *tree, int rank, int index)
{
    int64_t level = coll_floor_power(rank + 1, 2);
    return index < 2 ? existing(tree, rank + level * (index + 1)) : COLL_NO_RANK;
}

CollTree coll_tree_binary(int ranks)
{
    return (CollTree){binary_parent, binary_child, ranks, 2};
}

/* A subtree of the in-order binary tree: the ranks `first` to `top`. */
typedef struct {
    int first, top, parent;
} RankInterval;

/* Where the higher subtree of a run starts. With one rank below the top, that is the higher. */
static int higher_run(RankInterval run)
{
    int size = run.top - run.first + 1;
    return run.first + (size > 2 ? size / 2 : 0);
}

static RankInterval run_below(const CollTree *tree, int rank)
{
    RankInterval run = {0, tree->ranks - 1, COLL_NO_RANK};
    while (run.top != rank) {
        int split = higher_run(run);
        run = rank >= split ? (RankInterval){split, run.top - 1, run.top}
                            : (RankInterval){run.first, split - 1, run.top};
    }
    return run;
}

static int in_order_binary_parent(const CollTree *tree, int rank)
{
    return run_below(tree, rank).parent;
}

static int in_order_binary_child(const CollTree *tree, int rank, int index)
{
    RankInterval run = run_below(tree, rank);
    int child = index == 0 ? rank - 1 : higher_run(run) - 1;
    return index < 2 && child >= run.first ? child : COLL_NO_RANK;
}

CollTree coll_tree_in_order_binary(int ranks)
{
    return (CollTree){in_order_binary_parent, in_order_binary_child, ranks, 2};
}

static int binomial_parent(const CollTree *tree, int rank)
{
    (void)tree;
    return rank == 0 ? COLL_NO_RANK : rank - coll_floor_power(rank, 2);
}

static int binomial_child(const CollTree *tree, int rank, int index)
{
    int64_t first_bit = rank == 0 ? 1 : 2 * (int64_t)coll_floor_power(rank, 2);
    return existing(tree, rank + (first_bit << index));
}

CollTree coll_tree_binomial(int ranks)
{
    return (CollTree){binomial_parent, binomial_child, ranks, 2};
}

/* The value of a 1 in the lowest non-zero digit of a positive rank. */
static int64_t lowest_digit(int rank, int radix)
{
    int64_t unit = 1;
    for (; rank % radix == 0; rank /= radix)
        unit *= radix;
    return unit;
}

int coll_subtree_end(int ranks, int radix, int rank)
{
    return rank == 0 ? ranks : (int)coll_min(rank + lowest_digit(rank, radix), ranks);
}

static int knomial_parent(const CollTree *tree, int rank)
{
    if (rank == 0)
        return COLL_NO_RANK;
    return (int)(rank - rank % (lowest_digit(rank, tree->width) * tree->width));
}

static int knomial_child(const CollTree *tree, int rank, int index)
{
    int radix = tree->width;
    int below = coll_subtree_end(tree->ranks, radix, rank) - rank - 1;
    if (below == 0)
        return COLL_NO_RANK;
    /* Only the highest digit can run out of ranks. */
    int unit = coll_floor_power(below, radix);
    for (int on_level = below / unit; unit > 0; unit /= radix, on_level = radix - 1) {
        if (index < on_level)
            return rank + (index + 1) * unit;
        index -= on_level;
    }
    return COLL_NO_RANK;
}

CollTree coll_tree_knomial(int ranks, int radix)
{
    return (CollTree){knomial_parent, knomial_child, ranks, radix};
}

static int in_order_binomial_child(const CollTree *tree, int rank, int index)
{
    int64_t child = rank + (INT64_C(1) << index);
    return child < coll_subtree_end(tree->ranks, 2, rank) ? (int)child : COLL_NO_RANK;
}

CollTree coll_tree_in_order_binomial(int ranks)
{
    return (CollTree){knomial_parent, in_order_binomial_child, ranks, 2};
}
