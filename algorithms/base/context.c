#include "algorithms/base/context.h"

#include "algorithms/base/local.h"
#include "algorithms/base/sides.h"

/* With one rank, every collective is at most a copy. */
static void run_alone(const CollContext *ctx, const CollCollectiveInfo *info, const CollCall *call,
                      int64_t count)
{
    if (info->has_total)
        coll_copy(ctx, call->total, coll_input(call), count);
    if (info->has_in_place && info->prefix != COLL_EXCLUSIVE && call->recv != MPI_IN_PLACE)
        coll_copy(ctx, call->recv, coll_input(call), count);
}

/* Only in an allgatherv can a rank tell that no other has anything to do. */
static void run_v(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    if (ctx->size == 1)
        coll_copy_own_block(ctx, call);
    else if (choice->algorithm->collective != COLL_ALLGATHERV || call->received->blocks.total > 0)
        choice->algorithm->run(ctx, choice, call);
}

void coll_run_on(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    const CollCollectiveInfo *info = &coll_collectives[choice->algorithm->collective];
    if (info->has_displs) {
        run_v(ctx, choice, call);
        return;
    }
    int64_t count = call->offsets ? call->offsets[ctx->size] : call->count;
    if (info->has_data && (count == 0 || ctx->state->element_bytes == 0))
        return;
    if (ctx->size == 1)
        run_alone(ctx, info, call, count);
    else
        choice->algorithm->run(ctx, choice, call);
}
