#include "algorithms/base/local.h"

#include <string.h>

#include "algorithms/base/schedule.h"

void *coll_scratch(const CollContext *ctx, int64_t count)
{
    char *memory = NULL;
    if (count == 0 || coll_failed(ctx))
        return NULL;
    MPI_Aint span = (count - 1) * ctx->extent + ctx->state->true_extent;
    coll_keep_error(ctx, MPI_Alloc_mem(span, MPI_INFO_NULL, &memory));
    return coll_failed(ctx) ? NULL : memory - ctx->state->true_lb;
}

void coll_scratch_free(const CollContext *ctx, void *scratch)
{
    /* After an error, a receive may still be writing there. */
    if (!scratch || coll_failed(ctx))
        return;
    if (ctx->state->recording)
        coll_record_work(ctx, COLL_STEP_FREE, scratch, NULL, 0);
    else
        coll_keep_error(ctx, MPI_Free_mem((char *)scratch + ctx->state->true_lb));
}

static bool has_gaps(const CollContext *ctx)
{
    return ctx->state->element_bytes != ctx->extent || ctx->state->true_extent != ctx->extent;
}

static char *first_byte(const CollContext *ctx, const void *buffer)
{
    return (char *)buffer + ctx->state->true_lb;
}

/* Lets MPI skip the gaps, front to back and at most `piece` elements at a time. */
static void copy_through_self(const CollContext *ctx, void *to, const void *from, int64_t count,
                              int64_t piece)
{
    for (int64_t done = 0; done < count; done += piece) {
        int64_t length = coll_min(piece, count - done);
        coll_sendrecv(ctx, coll_at(ctx, from, done), length, ctx->rank, coll_at(ctx, to, done),
                      length, ctx->rank);
    }
}

void coll_copy(const CollContext *ctx, void *to, const void *from, int64_t count)
{
    if (to == from || count == 0 || coll_failed(ctx))
        return;
    if (ctx->state->recording)
        coll_record_work(ctx, COLL_STEP_COPY, to, from, count);
    else if (has_gaps(ctx))
        copy_through_self(ctx, to, from, count, INT_MAX);
    else
        memcpy(first_byte(ctx, to), first_byte(ctx, from), (size_t)(count * ctx->extent));
}

void coll_copy_rotated(const CollContext *ctx, void *to, const void *from, int64_t count,
                       int64_t first)
{
    coll_copy(ctx, to, coll_at(ctx, from, first), count - first);
    coll_copy(ctx, coll_at(ctx, to, count - first), from, first);
}

void coll_rotate(const CollContext *ctx, void *buffer, int64_t count, int64_t first)
{
    if (first == 0 || first == count)
        return;
    void *head = coll_scratch(ctx, first);
    coll_copy(ctx, head, buffer, first);

    const void *tail = coll_at(ctx, buffer, first);
    int64_t tail_count = count - first;
    if (has_gaps(ctx))
        copy_through_self(ctx, buffer, tail, tail_count, coll_min(first, INT_MAX));
    else if (!coll_failed(ctx))
        memmove(first_byte(ctx, buffer), first_byte(ctx, tail), (size_t)(tail_count * ctx->extent));

    coll_copy(ctx, coll_at(ctx, buffer, tail_count), head, first);
    coll_scratch_free(ctx, head);
}

void coll_reduce(const CollContext *ctx, const void *left, void *result, int64_t count)
{
    if (ctx->state->recording) {
        coll_record_work(ctx, COLL_STEP_REDUCE, result, left, count);
        return;
    }
    for (int64_t done = 0; done < count && !coll_failed(ctx); done += INT_MAX)
        coll_keep_error(ctx, MPI_Reduce_local(coll_at(ctx, left, done), coll_at(ctx, result, done),
                                              (int)coll_min(count - done, INT_MAX),
                                              ctx->state->type, ctx->state->op));
}

void coll_reduce_after(const CollContext *ctx, void *result, void *right, int64_t count)
{
    if (ctx->state->commutative) {
        coll_reduce(ctx, right, result, count);
        return;
    }
    coll_reduce(ctx, result, right, count);
    coll_copy(ctx, result, right, count);
}
