/* What the alltoallvs share. */
#pragma once

#include "algorithms/base/algorithm.h"
#include "algorithms/base/sides.h"

/* Moves the blocks of a call with separate buffers, all but the rank's own. */
typedef void (*CollBlockExchange)(const CollContext *ctx, const CollChoice *choice,
                                  const CollCall *call);

/* Copies the own block and runs `exchange`; in place, on a copy of the outgoing blocks. */
void coll_run_block_exchange(const CollContext *ctx, const CollChoice *choice, const CollCall *call,
                             CollBlockExchange exchange);

/* In place, scratch for the longest block; else NULL. */
void *coll_spare_block(const CollContext *ctx, const CollCall *call);

/* Copies the block for `peer` to `spare`, unless that is NULL. */
void coll_set_block_aside(const CollContext *ctx, const CollCall *call, void *spare, int peer);

/* Sends one block and receives one. In place, the outgoing one lies at `outgoing`. */
void coll_shift_block(const CollContext *ctx, const CollCall *call, const void *outgoing, int to,
                      int from);
