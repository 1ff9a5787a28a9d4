/* The blocks of a v collective. Its two buffers may differ in their datatypes; the context has that
 * of the buffer with a block for each rank, in an alltoallv of the receive buffer. */
#pragma once

#include "algorithms/base/messages.h"

/* The block that is meant for `peer`, or that comes from it. */
static inline CollRange coll_side_block(const CollSide *side, int peer)
{
    return side->blocks.offsets ? coll_block(&side->blocks, peer) : (CollRange){0, side->count};
}

/* An empty block is no message: both ends know that it is empty. */
void coll_isend_block(const CollContext *ctx, CollBatch *batch, const CollCall *call, int to);
void coll_irecv_block(const CollContext *ctx, CollBatch *batch, const CollCall *call, int from);

/* Delivers the block that a rank addresses to itself, unless the call is in place. */
void coll_copy_own_block(const CollContext *ctx, const CollCall *call);
