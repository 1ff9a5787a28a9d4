/* Segments down one of MPICH's trees. With overlap=0 every call blocks, so a rank serves one child
 * after the other. With 1, sends are waited for only at the end and the first three receives are
 * posted ahead; with 2, all receives are.
 *
 * After:  MPICH's bcast binomial (the defaults), tree and pipelined_tree, which cuts bytes and not
 *         elements. With overlap=1, UCC's TL/UCP bcast knomial.
 * Limits: none.
 * Cost:   the tree's depth, and the root's children times the vector through its link.
 * Trace:  on 7 ranks   0>4;  0>2 4>6;  0>1 2>3 4>5
 */
#include <stdlib.h>

#include "algorithms/phases/shaped_tree.h"

enum { SHAPE, RADIX, OVERLAP, SEGMENT };
enum { BLOCKING, FIRST_RECEIVES, ALL_RECEIVES };
enum { FIRST_RECEIVES_POSTED = 3 };

static const CollParam overlap = {
    .name = "overlap",
    .kind = COLL_PARAM_NUMBER,
    .preset = "0",
    .help = "0 blocks in each call; 1 overlaps all sends and three receives; 2 all receives too",
    .max = ALL_RECEIVES,
};

/* One batch for each of the first `n` chunks, or NULL. */
static CollBatch *post_ahead(const CollContext *ctx, void *vector, CollChunks chunks, int64_t n,
                             int parent)
{
    CollBatch *receives = n > 0 ? malloc((size_t)n * sizeof(*receives)) : NULL;
    if (n > 0 && !receives)
        coll_keep_error(ctx, MPI_ERR_NO_MEM);
    for (int64_t index = 0; receives && index < n; index++) {
        CollRange chunk = coll_chunk(chunks, index);
        receives[index] = (CollBatch){0};
        coll_irecv(ctx, &receives[index], coll_at(ctx, vector, chunk.start), chunk.count, parent);
    }
    return receives;
}

static void pass_down(const CollContext *ctx, const CollTree *tree, void *vector, CollChunks chunks,
                      int64_t mode)
{
    int parent = tree->parent(tree, ctx->rank), children = coll_tree_children(tree, ctx->rank);
    int64_t ahead = mode == ALL_RECEIVES ? chunks.n : coll_min(chunks.n, FIRST_RECEIVES_POSTED);
    if (mode == BLOCKING || parent == COLL_NO_RANK || chunks.n == 1)
        ahead = 0;
    CollBatch sends = {0}, *receives = post_ahead(ctx, vector, chunks, ahead, parent);

    for (int64_t index = 0; index < chunks.n; index++) {
        CollRange chunk = coll_chunk(chunks, index);
        void *data = coll_at(ctx, vector, chunk.start);
        if (receives && index < ahead)
            coll_wait(ctx, &receives[index]);
        else if (parent != COLL_NO_RANK)
            coll_recv(ctx, data, chunk.count, parent);
        for (int i = 0; i < children; i++) {
            if (mode == BLOCKING)
                coll_send(ctx, data, chunk.count, tree->child(tree, ctx->rank, i));
            else
                coll_isend(ctx, &sends, data, chunk.count, tree->child(tree, ctx->rank, i));
        }
    }
    coll_wait(ctx, &sends);
    free(receives);
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollTree tree = coll_tree_shaped((CollTreeShape)choice->values[SHAPE], ctx->size,
                                     (int)choice->values[RADIX]);
    pass_down(&rooted, &tree, call->recv,
              coll_chunks(choice->values[SEGMENT], ctx->state->element_bytes, call->count),
              choice->values[OVERLAP]);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    CollTreeProfile tree = coll_profile_shaped((CollTreeShape)choice->values[SHAPE], p->ranks,
                                               (int)choice->values[RADIX]);
    CollChunks chunks = coll_chunks(choice->values[SEGMENT], p->element_bytes, p->count);
    return cost_tree_bcast(p, tree, chunks.length * p->element_bytes);
}

const CollAlgorithm coll_bcast_tree = {
    .collective = COLL_BCAST,
    .name = "tree",
    .summary = "segments down a k-ary or k-nomial tree, by default one child at a time",
    .params = {[SHAPE] = &coll_param_shape,
               [RADIX] = &coll_param_radix_2,
               [OVERLAP] = &overlap,
               [SEGMENT] = &coll_param_segment},
    .logarithmic = true,
    .cost_formula = "log_k P (T(s) + (k-2) g(s) + (S-1)(k-1) g(s))",
    .cost = cost,
    .run = run,
};
