/* Ranges of a vector in the k-nomial groups of a core: in each round of a spread, every member
 * sends the range it holds to the others. Backwards, the same ranges make a reduce-scatter. */
#pragma once

#include "algorithms/phases/exchange.h"

typedef enum {
    COLL_AWAIT_EACH_ROUND,
    COLL_AWAIT_TWO_ROUNDS, /* two rounds' receives are posted, and their sends awaited, together */
    COLL_AWAIT_SENDS_LAST  /* a round waits only for its receives */
} CollAwaiting;

/* What the groups deal out among their members. */
typedef enum {
    COLL_DEAL_RANK_BLOCKS,  /* places, each with the blocks of its ranks */
    COLL_DEAL_PLACE_BLOCKS, /* one block a place, of which the last takes all that is left */
    COLL_DEAL_ELEMENTS
} CollDealing;

typedef struct {
    CollCore core;
    CollBlocks blocks;
    CollDealing dealing;
    /* With growing distances a place starts with its own share. With shrinking ones it starts with
     * that of its mirror place. */
    bool from_afar;
    CollPeerOrder order;
    CollAwaiting awaiting;
    bool after_scatter; /* nothing goes back to a place that was a source of the scatter */
} CollSpread;

typedef struct {
    CollKnomialGroup group;
    CollBlocks parts; /* of what the group deals out, from `first` on */
    int64_t first;
} CollSpreadRound;

CollSpreadRound coll_spread_round(const CollSpread *spread, int place, int64_t distance);

/* The elements that a member holds before the round. */
CollRange coll_spread_part(const CollSpread *spread, const CollSpreadRound *round, int digit);

/* The ranks of the core spread `vector`, and proxies pass it on to their extra ranks. */
void coll_spread(const CollContext *ctx, const CollSpread *spread, void *vector);

/* Before an allgather's spread: puts the own block, and those of the extra ranks, in place. */
void coll_collect_blocks(const CollContext *ctx, CollCore core, const CollCall *call);

/* The fold and then the spread's rounds from the last to the first, one peer at a time. Each rank
 * of the core is left with its first range reduced. The operation must commute. */
void coll_reduce_peer_by_peer(const CollContext *ctx, const CollSpread *spread, void *vector);

/* MPICH's way to share out one vector: a block for each place, found at its mirror place. */
static inline CollSpread coll_mirrored_spread(CollCore core, CollBlocks blocks)
{
    return (CollSpread){core, blocks, COLL_DEAL_PLACE_BLOCKS, .from_afar = true};
}

/* UCC's way: each group has shared out its range, the nearest group first. */
static inline CollSpread coll_shares_spread(CollCore core, int64_t count)
{
    return (CollSpread){.core = core,
                        .blocks = coll_blocks_equal(count, 1),
                        .dealing = COLL_DEAL_ELEMENTS,
                        .from_afar = true,
                        .order = COLL_DOWNWARDS,
                        .awaiting = COLL_AWAIT_SENDS_LAST};
}

/* Of an allgather through a core. */
CollCost cost_spread_blocks(const CollPricing *p, CollCore core);
#define COST_SPREAD_BLOCKS                                                                         \
    "C(n) + sum(i=0..log_k P-1) (T(k^i n) + (k-2) g(k^i n)), and T(n) + T(Pn) with extra ranks"

/* Of copying the input, coll_reduce_peer_by_peer() and one way back within the core. */
CollCost cost_peer_by_peer(const CollPricing *p, CollCore core);
