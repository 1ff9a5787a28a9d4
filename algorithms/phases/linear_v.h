/* The root of a gatherv or scatterv talks to every rank itself: no other rank knows the counts. */
#pragma once

#include "algorithms/base/algorithm.h"
#include "algorithms/base/sides.h"

/* Receives the blocks in rank order: `at_once`, or each before the next is posted. */
void coll_gatherv_at_root(const CollContext *ctx, const CollCall *call, bool at_once);
void coll_gatherv_to_root(const CollContext *ctx, const CollCall *call);

/* On every rank. `blocking_stride` is that of coll_linear_scatter(). */
void coll_linear_scatterv(const CollContext *ctx, const CollCall *call, int blocking_stride);
