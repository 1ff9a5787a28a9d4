/* Recursive doubling on any number of ranks without a fold, and the scatter that feeds it. */
#pragma once

#include "algorithms/base/algorithm.h"
#include "algorithms/patterns/doubling.h"

/* After the round at `distance`, relays `data` from the ranks that had a partner to those of
 * their group that had none. The sends join `sends`, or block if that is NULL. */
void coll_doubling_relay(const CollContext *ctx, int distance, void *data, int64_t count,
                         CollBatch *sends);

/* Rank r starts with block r of `vector` and ends with all. With `overlap`, a relay's sends are
 * only waited for after the next round's exchange. */
void coll_doubling_allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks,
                             bool overlap);

/* Its messages for a rank 0 that has all blocks already, and must not write them. */
void coll_doubling_allgather_at_root(const CollContext *ctx, const void *vector,
                                     const CollBlocks *blocks, bool overlap);

/* The blocks that pass through a rank of the in-order binomial tree, its own first. */
CollRange coll_subtree_blocks(const CollContext *ctx, const CollBlocks *blocks, int rank);

/* The two halves of a scatter from rank 0 down that tree, the largest subtree first and with
 * blocking sends. `held` is the place of this rank's subtree. Empty messages are left out. */
void coll_scatter_from_parent(const CollContext *ctx, void *held, const CollBlocks *blocks);
void coll_scatter_to_children(const CollContext *ctx, const void *held, const CollBlocks *blocks);

/* Both halves, for a bcast: every block stays at its own place in `vector`. */
void coll_scatter_in_place(const CollContext *ctx, void *vector, const CollBlocks *blocks);

/* Of that scatter, or of the doubling, with `block` elements for each rank. */
double cost_doubling(const CollCostArgs *p, double block);
