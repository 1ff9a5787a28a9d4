/* What an algorithm runs in: a group of ranks, numbered from 0, and the elements they handle.
 *
 * The first MPI error is kept, turns every later operation into nothing and is what coll_run()
 * returns. So an algorithm checks no results and has one way out. */
#pragma once

#include <stdbool.h>

#include "algorithms/base/arguments.h"
#include "algorithms/patterns/blocks.h"

/* Keeps the caller's frame small, which counts where a million ranks are simulated. */
#define COLL_OUT_OF_LINE __attribute__((noinline))

typedef struct CollSchedule CollSchedule;

/* Shared by all groups in one call. */
typedef struct {
    MPI_Comm comm;
    MPI_Datatype type;
    MPI_Op op;
    MPI_Aint true_lb, true_extent;
    int element_bytes; /* without gaps */
    int error;
    bool commutative;
    int channel;             /* added to the tag of non-blocking calls */
    CollSchedule *recording; /* if not NULL, operations join it instead of running */
    CollSchedule *running;   /* the latest of those that advance while this rank waits */
} CollCallState;

struct CollContext {
    int rank, size;
    int shift;          /* rank r here is entry (r + shift) % size of `members` */
    const int *members; /* ranks of the communicator; NULL stands for 0, 1, 2, ... */
    MPI_Aint extent;
    CollCallState *state;
};

/* The same ranks, numbered so that `root` is 0. */
static inline CollContext coll_rooted_at(const CollContext *ctx, int root)
{
    CollContext rotated = *ctx;
    rotated.rank = coll_ring_step(ctx->rank, -root, ctx->size);
    rotated.shift = coll_ring_step(ctx->shift, root, ctx->size);
    return rotated;
}

/* `size` ranks of the communicator, of which the caller is members[rank]. */
static inline CollContext coll_subgroup(const CollContext *ctx, const int *members, int size,
                                        int rank)
{
    return (CollContext){rank, size, 0, members, ctx->extent, ctx->state};
}

/* A rank of the group as the communicator knows it. A negative one becomes MPI_PROC_NULL. */
static inline int coll_comm_rank(const CollContext *ctx, int rank)
{
    if (rank < 0)
        return MPI_PROC_NULL;
    int entry = coll_ring_step(rank, ctx->shift, ctx->size);
    return ctx->members ? ctx->members[entry] : entry;
}

/* The rank `steps` further round the group. */
static inline int coll_neighbor(const CollContext *ctx, int64_t steps)
{
    return coll_ring_step(ctx->rank, steps, ctx->size);
}

static inline bool coll_failed(const CollContext *ctx)
{
    return ctx->state->error != MPI_SUCCESS;
}

static inline void coll_keep_error(const CollContext *ctx, int code)
{
    if (code != MPI_SUCCESS && !coll_failed(ctx))
        ctx->state->error = code;
}

/* The address of an element. Like strchr(), it leaves constness to the caller. */
static inline void *coll_at(const CollContext *ctx, const void *buffer, int64_t index)
{
    return (char *)buffer + index * ctx->extent;
}

/* Where the input lies, for the collectives that find it at the start of `recv` when in place. */
static inline const void *coll_input(const CollCall *call)
{
    return call->send == MPI_IN_PLACE ? call->recv : call->send;
}

/* One block for each rank: `count` elements, or as reduce_scatter's `counts` say. */
static inline CollBlocks coll_call_blocks(const CollContext *ctx, const CollCall *call)
{
    return call->offsets ? coll_blocks_at(call->offsets, ctx->size)
                         : coll_blocks_equal(call->count, ctx->size);
}

/* A `segment` parameter in elements. */
static inline int64_t coll_segment(const CollContext *ctx, int64_t bytes, int64_t count)
{
    return coll_segment_length(bytes, ctx->state->element_bytes, count);
}

/* Runs another algorithm on this group. Of `call`, only the buffers, the counts, the root (a rank
 * of the group) and the node map matter, and the count may exceed INT_MAX. */
void coll_run_on(const CollContext *ctx, const CollChoice *choice, const CollCall *call);
