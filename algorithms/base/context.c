#include "algorithms/base/context.h"

#include "algorithms/base/local.h"

/* With one rank, every collective is at most a copy. */
static void run_alone(const CollContext *ctx, CollCollective collective, const CollCall *call,
                      int64_t count)
{
    if (collective == COLL_PREFIX_TOTAL)
        coll_copy(ctx, call->total, coll_input(call), count);
    else if (coll_collectives[collective].has_in_place && collective != COLL_EXSCAN &&
             call->recv != MPI_IN_PLACE)
        coll_copy(ctx, call->recv, coll_input(call), count);
}

void coll_run_on(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollCollective collective = choice->algorithm->collective;
    int64_t count = call->offsets ? call->offsets[ctx->size] : call->count;
    if (collective != COLL_BARRIER && (count == 0 || ctx->common->element_bytes == 0))
        return;
    if (ctx->size == 1)
        run_alone(ctx, collective, call, count);
    else
        choice->algorithm->run(ctx, choice, call);
}
