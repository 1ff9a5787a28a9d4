/* The fold: how an exchange that needs a special number of ranks runs on any number.
 *
 * Each extra rank hands its data to a proxy and waits for the result. All other ranks are active,
 * and are numbered by their virtual rank. The vranks of seven ranks at radix 3, active in brackets:
 *
 *   rank      0   1   2   3   4   5   6
 *   pairs    [0]  0  [1] [2] [3] [4] [5]     UCC; at radix 2, Rabenseifner's even proxies
 *   runs      0   0  [0]  1   1  [1] [2]     MPICH's recursive exchange; at radix 2, odd proxies
 *   strides  [0] [1] [2]  0   1   2   0      MPICH's recursive multiplying
 *
 * Pairs and runs keep operands in rank order. */
#pragma once

#include "algorithms/patterns/blocks.h"

typedef enum { COLL_FOLD_PAIRS, COLL_FOLD_RUNS, COLL_FOLD_STRIDES } CollFoldLayout;

typedef struct {
    int active, extras; /* numbers of ranks */
    int radix;
    CollFoldLayout layout;
} CollFold;

/* The active ranks are the largest power of `radix` that fits, or for pairs its largest multiple:
 * 12 of 13 at radix 4. A radix above the ranks acts as their number, but leaves strides only one.
 */
static inline CollFold coll_fold(int ranks, int64_t radix, CollFoldLayout layout)
{
    int k = (int)(layout == COLL_FOLD_STRIDES ? radix : coll_min(radix, coll_max(ranks, 2)));
    int power = coll_floor_power(ranks, k);
    int extras = layout == COLL_FOLD_PAIRS ? ranks % power : ranks - power;
    return (CollFold){ranks - extras, extras, k, layout};
}

/* The extra ranks that a proxy has room for. */
static inline int coll_fold_width(CollFold fold)
{
    return fold.layout == COLL_FOLD_PAIRS ? 1 : fold.radix - 1;
}

/* Not for strides: the lowest rank of a vrank. The vrank after the last gives the ranks. */
static inline int coll_fold_first_rank(CollFold fold, int vrank)
{
    return vrank + (int)coll_min((int64_t)vrank * coll_fold_width(fold), fold.extras);
}

/* The blocks of all ranks that `vranks` vranks, from `first` on, stand for. */
static inline CollRange coll_fold_blocks(CollFold fold, const CollBlocks *blocks, int first,
                                         int vranks)
{
    return coll_block_span(blocks, coll_fold_first_rank(fold, first),
                           coll_fold_first_rank(fold, first + vranks));
}

/* The vrank of a rank, or of its proxy. */
static inline int coll_vrank(CollFold fold, int rank)
{
    if (fold.layout == COLL_FOLD_STRIDES)
        return rank % fold.active;
    return (int)coll_max(rank / (coll_fold_width(fold) + 1), rank - fold.extras);
}

static inline int coll_real_rank(CollFold fold, int vrank)
{
    if (fold.layout == COLL_FOLD_STRIDES)
        return vrank;
    return fold.layout == COLL_FOLD_PAIRS ? coll_fold_first_rank(fold, vrank)
                                          : coll_fold_first_rank(fold, vrank + 1) - 1;
}

static inline int coll_fold_proxy(CollFold fold, int rank)
{
    return coll_real_rank(fold, coll_vrank(fold, rank));
}

static inline bool coll_is_active(CollFold fold, int rank)
{
    return coll_fold_proxy(fold, rank) == rank;
}

/* How many extra ranks have `rank` as their proxy. */
static inline int coll_fold_extras_of(CollFold fold, int rank)
{
    if (!coll_is_active(fold, rank))
        return 0;
    int vrank = coll_vrank(fold, rank);
    if (fold.layout == COLL_FOLD_STRIDES)
        return (fold.active + fold.extras - 1 - vrank) / fold.active;
    return coll_fold_first_rank(fold, vrank + 1) - coll_fold_first_rank(fold, vrank) - 1;
}

static inline int coll_fold_most_extras(CollFold fold)
{
    return coll_fold_extras_of(fold, coll_real_rank(fold, 0));
}

/* A proxy's extra ranks, the nearest first, counted from 1. */
static inline int coll_fold_extra(CollFold fold, int proxy, int nth)
{
    if (fold.layout == COLL_FOLD_STRIDES)
        return proxy + nth * fold.active;
    return fold.layout == COLL_FOLD_PAIRS ? proxy + nth : proxy - nth;
}
