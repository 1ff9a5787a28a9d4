/* An allgatherv that sends several blocks in one message needs them side by side. */
#pragma once

#include "algorithms/base/algorithm.h"
#include "algorithms/base/sides.h"

/* The blocks of the call without their displacements. */
static inline CollBlocks coll_packed_blocks(const CollContext *ctx, const CollCall *call)
{
    return coll_blocks_at(call->received->blocks.offsets, ctx->size);
}

/* Copies this rank's block to `to`, from the send buffer or from its place. */
void coll_pack_own_block(const CollContext *ctx, const CollCall *call, void *to);

/* Copies the blocks `first` up to `end`, which lie side by side at `from`, to their places. */
void coll_unpack_blocks(const CollContext *ctx, const CollCall *call, const void *from, int first,
                        int end);

/* Room for all blocks side by side: the receive buffer if they lie so there, or else scratch. */
void *coll_packed_vector(const CollContext *ctx, const CollCall *call);

/* If `vector` is scratch, unpacks and frees it. */
void coll_packed_vector_finish(const CollContext *ctx, const CollCall *call, void *vector);
