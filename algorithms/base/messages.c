#include "algorithms/base/messages.h"

#include <stdlib.h>

#include "algorithms/base/schedule.h"

static void grow(const CollContext *ctx, CollBatch *batch)
{
    MPI_Request *larger = malloc(2 * (size_t)batch->count * sizeof(MPI_Request));
    if (!larger) {
        coll_keep_error(ctx, MPI_ERR_NO_MEM);
        return;
    }
    /* Not memcpy(), which the engines charge as a copy of payload. */
    for (int i = 0; i < batch->count; i++)
        larger[i] = coll_batch_requests(batch)[i];
    if (batch->spilled)
        free(batch->spilled);
    batch->spilled = larger;
    batch->capacity = 2 * batch->count;
}

/* NULL after an error. */
static inline MPI_Request *next_request(const CollContext *ctx, CollBatch *batch)
{
    if (batch->count >= COLL_INLINE_REQUESTS && batch->count >= batch->capacity)
        grow(ctx, batch);
    return coll_failed(ctx) ? NULL : &coll_batch_requests(batch)[batch->count++];
}

static inline void post(const CollContext *ctx, CollBatch *batch, bool sending, void *buffer,
                        int64_t count, int peer)
{
    const CollCallState *state = ctx->state;
    int tag = COLL_TAG + state->channel;
    peer = coll_comm_rank(ctx, peer);
    if (state->recording) {
        coll_record_transfer(ctx, batch, sending ? COLL_STEP_SEND : COLL_STEP_RECV, buffer, count,
                             peer);
        return;
    }
    for (MPI_Request *request; (request = next_request(ctx, batch));) {
        int piece = (int)coll_min(count, INT_MAX);
        coll_keep_error(
            ctx, sending ? MPI_Isend(buffer, piece, state->type, peer, tag, state->comm, request)
                         : MPI_Irecv(buffer, piece, state->type, peer, tag, state->comm, request));
        if (piece == count)
            return;
        buffer = coll_at(ctx, buffer, piece);
        count -= piece;
    }
}

void coll_isend(const CollContext *ctx, CollBatch *batch, const void *buffer, int64_t count, int to)
{
    post(ctx, batch, true, (void *)buffer, count, to);
}

void coll_irecv(const CollContext *ctx, CollBatch *batch, void *buffer, int64_t count, int from)
{
    post(ctx, batch, false, buffer, count, from);
}

void coll_wait(const CollContext *ctx, CollBatch *batch)
{
    if (ctx->state->recording)
        coll_record_wait(ctx, batch);
    else if (ctx->state->running)
        coll_advance_while_waiting(ctx, batch);
    if (batch->count == 1 && !coll_failed(ctx))
        coll_keep_error(ctx, MPI_Wait(batch->requests, MPI_STATUS_IGNORE));
    else if (batch->count > 1 && !coll_failed(ctx))
        coll_keep_error(ctx,
                        MPI_Waitall(batch->count, coll_batch_requests(batch), MPI_STATUSES_IGNORE));
    if (batch->spilled)
        free(batch->spilled);
    batch->spilled = NULL;
    batch->count = batch->capacity = 0;
}

/* One of MPI's blocking calls will not do. */
static inline bool needs_requests(const CollContext *ctx, int64_t count)
{
    return count > INT_MAX || ctx->state->recording || ctx->state->running;
}

COLL_OUT_OF_LINE static void transfer_by_requests(const CollContext *ctx, const void *out,
                                                  int64_t out_count, int to, void *in,
                                                  int64_t in_count, int from)
{
    CollBatch batch = {0};
    if (from >= 0)
        coll_irecv(ctx, &batch, in, in_count, from);
    if (to >= 0)
        coll_isend(ctx, &batch, out, out_count, to);
    coll_wait(ctx, &batch);
}

void coll_send(const CollContext *ctx, const void *buffer, int64_t count, int to)
{
    if (needs_requests(ctx, count))
        transfer_by_requests(ctx, buffer, count, to, NULL, 0, -1);
    else if (!coll_failed(ctx))
        coll_keep_error(ctx, MPI_Send(buffer, (int)count, ctx->state->type, coll_comm_rank(ctx, to),
                                      COLL_TAG, ctx->state->comm));
}

void coll_recv(const CollContext *ctx, void *buffer, int64_t count, int from)
{
    if (needs_requests(ctx, count))
        transfer_by_requests(ctx, NULL, 0, -1, buffer, count, from);
    else if (!coll_failed(ctx))
        coll_keep_error(ctx,
                        MPI_Recv(buffer, (int)count, ctx->state->type, coll_comm_rank(ctx, from),
                                 COLL_TAG, ctx->state->comm, MPI_STATUS_IGNORE));
}

void coll_sendrecv(const CollContext *ctx, const void *out, int64_t out_count, int to, void *in,
                   int64_t in_count, int from)
{
    const CollCallState *state = ctx->state;
    if (needs_requests(ctx, coll_max(out_count, in_count)))
        transfer_by_requests(ctx, out, out_count, to, in, in_count, from);
    else if (!coll_failed(ctx))
        coll_keep_error(ctx, MPI_Sendrecv(out, (int)out_count, state->type, coll_comm_rank(ctx, to),
                                          COLL_TAG, in, (int)in_count, state->type,
                                          coll_comm_rank(ctx, from), COLL_TAG, state->comm,
                                          MPI_STATUS_IGNORE));
}

void coll_send_synchronously(const CollContext *ctx, const void *buffer, int64_t count, int to)
{
    for (int64_t done = 0; done < count && !coll_failed(ctx); done += INT_MAX)
        coll_keep_error(ctx, MPI_Ssend(coll_at(ctx, buffer, done),
                                       (int)coll_min(count - done, INT_MAX), ctx->state->type,
                                       coll_comm_rank(ctx, to), COLL_TAG, ctx->state->comm));
}

void coll_signal_synchronously(const CollContext *ctx, int to)
{
    if (!coll_failed(ctx))
        coll_keep_error(ctx, MPI_Ssend(NULL, 0, ctx->state->type, coll_comm_rank(ctx, to), COLL_TAG,
                                       ctx->state->comm));
}
