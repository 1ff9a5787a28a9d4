/* Whole vectors folded, swapped within k-nomial groups, and unfolded. With a count of 0 the
 * exchange is a barrier. */
#pragma once

#include "algorithms/patterns/knomial.h"
#include "algorithms/phases/fold.h"

extern const CollParam coll_param_single_phase_recv;

/* As in UCC: each round reduces into another buffer than it sends from, which saves all copies. */
void coll_exchange_between_buffers(const CollContext *ctx, CollFold fold, const void *input,
                                   void *output, int64_t count);

/* As in MPICH: each round sends `vector` and ends with its result copied there. With `two_rounds`,
 * every other round posts the next one's receives too. */
void coll_exchange_in_place(const CollContext *ctx, CollFold fold, void *vector, int64_t count,
                            bool two_rounds);

/* Of the messages and reductions, the fold's too. */
CollCost cost_exchange(const CollCostArgs *p, CollFold fold, double elements);

/* Of an allreduce that copies its input and then exchanges in place. */
CollCost cost_exchange_in_place(const CollCostArgs *p, CollFold fold);
#define COST_EXCHANGE "log_k P (T(n) + (k-2) g(n) + (k-1) R(n))"
#define COST_EXCHANGE_IN_PLACE                                                                     \
    COST_EXCHANGE " + (1 + log_k P) C(n), and 2 T(n) + R(n) or more with extra ranks"
#define COST_SIGNALS "log_k P (T(0) + (k-2) g(0)), and 2 T(0) with extra ranks"
