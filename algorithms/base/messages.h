/* Point-to-point calls between the ranks of a group. Both ends give the same count, in elements;
 * 0 is a message too. What exceeds MPI's int travels as several messages. */
#pragma once

#include <limits.h>

#include "algorithms/base/context.h"

enum { COLL_TAG = 7001, COLL_INLINE_REQUESTS = 2 };

/* Operations in flight that are waited for together. Starts as {0} and grows as needed. */
typedef struct {
    int count, capacity;
    MPI_Request *spilled;
    MPI_Request requests[COLL_INLINE_REQUESTS];
} CollBatch;

static inline MPI_Request *coll_batch_requests(CollBatch *batch)
{
    return batch->spilled ? batch->spilled : batch->requests;
}

void coll_isend(const CollContext *ctx, CollBatch *batch, const void *buffer, int64_t count,
                int to);
void coll_irecv(const CollContext *ctx, CollBatch *batch, void *buffer, int64_t count, int from);

/* Completes everything in the batch and leaves it empty. */
void coll_wait(const CollContext *ctx, CollBatch *batch);

void coll_send(const CollContext *ctx, const void *buffer, int64_t count, int to);
void coll_recv(const CollContext *ctx, void *buffer, int64_t count, int from);
void coll_sendrecv(const CollContext *ctx, const void *out, int64_t out_count, int to, void *in,
                   int64_t in_count, int from);

/* Returns only when it has been received. A count of 0 sends nothing. */
void coll_send_synchronously(const CollContext *ctx, const void *buffer, int64_t count, int to);

/* An empty message that returns only when it has been received. */
void coll_signal_synchronously(const CollContext *ctx, int to);

static inline void coll_signal(const CollContext *ctx, int to)
{
    coll_send(ctx, NULL, 0, to);
}

static inline void coll_await_signal(const CollContext *ctx, int from)
{
    coll_recv(ctx, NULL, 0, from);
}

static inline void coll_exchange_signals(const CollContext *ctx, int to, int from)
{
    coll_sendrecv(ctx, NULL, 0, to, NULL, 0, from);
}

/* Sends one range of a vector to `peer` and receives another from it. */
static inline void coll_swap_ranges(const CollContext *ctx, const void *out, CollRange sent,
                                    void *in, CollRange received, int peer)
{
    coll_sendrecv(ctx, coll_at(ctx, out, sent.start), sent.count, peer,
                  coll_at(ctx, in, received.start), received.count, peer);
}
