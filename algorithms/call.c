#include "algorithms/call.h"

#include <limits.h>
#include <stdlib.h>

#include "algorithms/base/context.h"

/* Kept out of line so that the other collectives' stacks have no second CollCall. */
COLL_OUT_OF_LINE static void run_with_offsets(const CollContext *ctx, const CollChoice *choice,
                                              const CollCall *call)
{
    int64_t *offsets = malloc(((size_t)ctx->size + 1) * sizeof(*offsets));
    if (!offsets) {
        coll_keep_error(ctx, MPI_ERR_NO_MEM);
        return;
    }
    offsets[0] = 0;
    for (int rank = 0; rank < ctx->size; rank++)
        offsets[rank + 1] = offsets[rank] + call->counts[rank];
    CollCall completed = *call;
    completed.offsets = offsets;
    coll_run_on(ctx, choice, &completed);
    free(offsets);
}

/* Elements without data make every block empty. */
static const CollSide *complete_side(const CollContext *ctx, const CollSide *given, CollSide *side)
{
    MPI_Aint lower_bound;
    int size = 0;
    if (!given)
        return NULL;
    *side = *given;
    coll_keep_error(ctx, MPI_Type_size(side->type, &size));
    coll_keep_error(ctx, MPI_Type_get_extent(side->type, &lower_bound, &side->extent));
    if (size == 0)
        *side = (CollSide){side->type, side->extent, .count = 0};
    return side;
}

COLL_OUT_OF_LINE static void run_with_sides(const CollContext *ctx, const CollChoice *choice,
                                            const CollCall *call)
{
    CollSide sent, received;
    CollCall completed = *call;
    completed.sent = complete_side(ctx, call->sent, &sent);
    completed.received = complete_side(ctx, call->received, &received);
    if (!coll_failed(ctx))
        coll_run_on(ctx, choice, &completed);
}

static MPI_Datatype type_of(const CollCollectiveInfo *info, const CollCall *call)
{
    if (!info->has_displs)
        return info->has_data ? call->type : MPI_BYTE;
    bool by_send = !call->received || (info->only_root_sends && call->sent);
    return (by_send ? call->sent : call->received)->type;
}

COLL_OUT_OF_LINE static void describe(CollContext *ctx, bool reduces)
{
    CollCallState *state = ctx->state;
    MPI_Aint lower_bound;
    int commutative = 1;
    coll_keep_error(ctx, MPI_Comm_rank(state->comm, &ctx->rank));
    coll_keep_error(ctx, MPI_Comm_size(state->comm, &ctx->size));
    coll_keep_error(ctx, MPI_Type_size(state->type, &state->element_bytes));
    /* MPI_UNDEFINED. Such an element fills any segment, and is copied as a message. */
    if (state->element_bytes < 0)
        state->element_bytes = INT_MAX;
    coll_keep_error(ctx, MPI_Type_get_extent(state->type, &lower_bound, &ctx->extent));
    coll_keep_error(ctx,
                    MPI_Type_get_true_extent(state->type, &state->true_lb, &state->true_extent));
    if (reduces)
        coll_keep_error(ctx, MPI_Op_commutative(state->op, &commutative));
    state->commutative = commutative;
}

int coll_run(const CollChoice *choice, const CollCall *call)
{
    const CollCollectiveInfo *info = &coll_collectives[choice->algorithm->collective];
    CollCallState state = {
        .comm = call->comm, .type = type_of(info, call), .op = call->op, .error = MPI_SUCCESS};
    CollContext ctx = {.state = &state};
    describe(&ctx, info->reduces);
    if (coll_failed(&ctx))
        return state.error;
    if (info->has_displs)
        run_with_sides(&ctx, choice, call);
    else if (info->has_counts && !call->offsets)
        run_with_offsets(&ctx, choice, call);
    else
        coll_run_on(&ctx, choice, call);
    return state.error;
}
