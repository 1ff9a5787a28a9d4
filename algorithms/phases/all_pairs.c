#include "algorithms/phases/all_pairs.h"

#include <stdlib.h>

#include "algorithms/phases/own_block.h"

void coll_run_pairwise(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    int64_t count = call->count;
    const void *outgoing = coll_outgoing_blocks(ctx, call);
    for (int step = 1; step < ctx->size; step++) {
        int to = coll_neighbor(ctx, step), from = coll_neighbor(ctx, -step);
        coll_sendrecv(ctx, coll_at(ctx, outgoing, to * count), count, to,
                      coll_at(ctx, call->recv, from * count), count, from);
    }
    coll_keep_own_block(ctx, call);
    coll_outgoing_blocks_free(ctx, call, outgoing);
}

/* Waiting for any one request is beyond a CollBatch, so this calls MPI itself. */
typedef struct {
    const CollCall *call;
    const void *outgoing;
    int width;
    int received, sent;    /* posted so far */
    MPI_Request *requests; /* `width` receives, then `width` sends */
} Window;

static void refill(const CollContext *ctx, Window *window, int slot)
{
    const CollCallState *state = ctx->state;
    bool receiving = slot < window->width;
    int *posted = receiving ? &window->received : &window->sent;
    if (*posted == ctx->size - 1 || coll_failed(ctx))
        return;
    ++*posted;
    int64_t count = window->call->count;
    int peer = coll_neighbor(ctx, receiving ? *posted : -*posted);
    void *block = coll_at(ctx, receiving ? window->call->recv : window->outgoing, peer * count);
    int partner = coll_comm_rank(ctx, peer);
    MPI_Request *request = &window->requests[slot];
    coll_keep_error(ctx, receiving ? MPI_Irecv(block, (int)count, state->type, partner, COLL_TAG,
                                               state->comm, request)
                                   : MPI_Isend(block, (int)count, state->type, partner, COLL_TAG,
                                               state->comm, request));
}

static void drain(const CollContext *ctx, Window *window)
{
    int slots = 2 * window->width, others = ctx->size - 1;
    for (int slot = 0; slot < slots; slot++)
        refill(ctx, window, slot);
    while ((window->received < others || window->sent < others) && !coll_failed(ctx)) {
        int slot = 0;
        coll_keep_error(ctx, MPI_Waitany(slots, window->requests, &slot, MPI_STATUS_IGNORE));
        refill(ctx, window, slot);
    }
    if (!coll_failed(ctx))
        coll_keep_error(ctx, MPI_Waitall(slots, window->requests, MPI_STATUSES_IGNORE));
}

void coll_alltoall_windowed(const CollContext *ctx, const CollCall *call, int window)
{
    int width = (int)coll_min(window, ctx->size - 1);
    MPI_Request *requests = malloc(2 * (size_t)width * sizeof(MPI_Request));
    if (!requests) {
        coll_keep_error(ctx, MPI_ERR_NO_MEM);
        return;
    }
    const void *outgoing = coll_outgoing_blocks(ctx, call);
    coll_keep_own_block(ctx, call);
    drain(ctx, &(Window){call, outgoing, width, .requests = requests});
    coll_outgoing_blocks_free(ctx, call, outgoing);
    free(requests);
}

const CollParam coll_param_scattered_batch =
    COLL_NUMBER_PARAM("max_requests", 32, 0, "distances in a batch; 0 makes one batch of all");

int64_t coll_scattered_batch(const CollChoice *choice, int ranks)
{
    return choice->values[0] > 0 ? choice->values[0] : ranks;
}

CollCost cost_scattered(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t length = coll_scattered_batch(choice, p->ranks);
    double batches = (double)(coll_ceil_div(p->ranks, length) - (length == 1));
    return (CollCost){cost_copy(p, p->count) + batches * cost_message(p, p->count) +
                          (p->ranks - 1 - batches) * cost_gap(p, p->count),
                      p->ranks == 2 || length == 1};
}

CollCost cost_swaps_in_rank_order(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return (CollCost){cost_copy(p, p->count) + (2.0 * p->ranks - 3) * cost_message(p, p->count),
                      p->ranks == 2};
}
