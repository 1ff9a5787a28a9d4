/* Träff's circulant schedule. A rank keeps the blocks in ring order from its own. Of the s blocks
 * it is left with, it keeps ceil(s/2) and sends the rest to the rank that many places on, for which
 * they are the first. So ceil(lg P) rounds move P-1 blocks at any P. The operation must commute. */
#pragma once

#include "algorithms/base/algorithm.h"

void coll_run_circulant_reduce_scatter(const CollContext *ctx, const CollChoice *choice,
                                       const CollCall *call);
CollCost cost_circulant_reduce_scatter(const CollChoice *choice, const CollCostArgs *p);
#define COST_CIRCULANT "C(Pn + n) + sum(i=1..ceil(lg P)) T(Pn/2^i) + R(Pn - n)"

/* The same on balanced blocks of one vector, and then every message backwards. */
void coll_run_circulant_allreduce(const CollContext *ctx, const CollChoice *choice,
                                  const CollCall *call);
CollCost cost_circulant_allreduce(const CollChoice *choice, const CollCostArgs *p);
