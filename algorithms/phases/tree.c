#include "algorithms/phases/tree.h"

static void forward(const CollContext *ctx, const CollTree *tree, int children, const void *data,
                    int64_t count, CollForwarding forwarding)
{
    CollBatch sends = {0};
    for (int i = 0; i < children; i++) {
        coll_isend(ctx, &sends, data, count, tree->child(tree, ctx->rank, i));
        if (forwarding == COLL_CHILDREN_IN_TURN)
            coll_wait(ctx, &sends);
    }
    coll_wait(ctx, &sends);
}

void coll_tree_bcast(const CollContext *ctx, const CollTree *tree, void *buffer, int64_t count,
                     int64_t segment, CollForwarding forwarding)
{
    int parent = tree->parent(tree, ctx->rank);
    int children = coll_tree_children(tree, ctx->rank);
    int64_t ahead = forwarding == COLL_CHILDREN_IN_TURN && children == 0 ? 0 : segment;
    CollBatch receives[2] = {{0}};
    int64_t posted = parent == COLL_NO_RANK ? count : 0;
    int next_to_post = 0, next_to_wait = 0;

    for (int64_t start = 0; start < count; start += segment, next_to_wait ^= 1) {
        for (; posted < count && posted <= start + ahead; posted += segment, next_to_post ^= 1)
            coll_irecv(ctx, &receives[next_to_post], coll_at(ctx, buffer, posted),
                       coll_min(segment, count - posted), parent);
        coll_wait(ctx, &receives[next_to_wait]);
        forward(ctx, tree, children, coll_at(ctx, buffer, start), coll_min(segment, count - start),
                forwarding);
    }
}

/* An inner rank of a reduction works through one arrival for each segment and child. */
typedef struct {
    int64_t start;
    int child;
    int slot; /* which of the two batches and inbufs it uses */
} Arrival;

typedef struct {
    const CollTree *tree;
    const void *input;
    void *sum;
    int64_t count, segment;
    int parent, children;
    /* The first child's segment lands in `sum`, and the input is added to it. Saves a copy. */
    bool first_lands_in_sum;
    void *inbuf[2];
    CollBatch receives[2];
} Reduction;

static Arrival arrival_after(const Reduction *r, Arrival arrival)
{
    if (arrival.child + 1 < r->children)
        return (Arrival){arrival.start, arrival.child + 1, !arrival.slot};
    return (Arrival){arrival.start + r->segment, 0, !arrival.slot};
}

static void expect(const CollContext *ctx, Reduction *r, Arrival arrival)
{
    void *place = coll_at(ctx, r->sum, arrival.start);
    if (arrival.child > 0 || !r->first_lands_in_sum) {
        if (!r->inbuf[arrival.slot])
            r->inbuf[arrival.slot] = coll_scratch(ctx, r->segment);
        place = r->inbuf[arrival.slot];
    }
    coll_irecv(ctx, &r->receives[arrival.slot], place,
               coll_min(r->segment, r->count - arrival.start),
               r->tree->child(r->tree, ctx->rank, arrival.child));
}

static void absorb(const CollContext *ctx, Reduction *r, Arrival arrival)
{
    int64_t length = coll_min(r->segment, r->count - arrival.start);
    void *sum = coll_at(ctx, r->sum, arrival.start);
    bool in_sum = arrival.child == 0 && r->first_lands_in_sum;
    coll_wait(ctx, &r->receives[arrival.slot]);
    coll_reduce(ctx, in_sum ? coll_at(ctx, r->input, arrival.start) : r->inbuf[arrival.slot], sum,
                length);
    if (arrival.child == r->children - 1 && r->parent != COLL_NO_RANK)
        coll_send(ctx, sum, length, r->parent);
}

static void reduce_children(const CollContext *ctx, Reduction *r)
{
    r->first_lands_in_sum = ctx->state->commutative && r->sum != r->input;
    if (!r->first_lands_in_sum)
        coll_copy(ctx, r->sum, r->input, r->count);

    Arrival arrival = {0};
    expect(ctx, r, arrival);
    while (arrival.start < r->count) {
        Arrival next = arrival_after(r, arrival);
        if (next.start < r->count)
            expect(ctx, r, next);
        absorb(ctx, r, arrival);
        arrival = next;
    }
    coll_scratch_free(ctx, r->inbuf[0]);
    coll_scratch_free(ctx, r->inbuf[1]);
}

void coll_tree_reduce(const CollContext *ctx, const CollTree *tree, const void *input, void *output,
                      int64_t count, int64_t segment)
{
    int parent = tree->parent(tree, ctx->rank);
    int children = coll_tree_children(tree, ctx->rank);
    if (children > 0 && count > 0) {
        void *partial = parent == COLL_NO_RANK ? NULL : coll_scratch(ctx, count);
        Reduction reduction = {tree,    input,  partial ? partial : output, count,
                               segment, parent, .children = children};
        reduce_children(ctx, &reduction);
        coll_scratch_free(ctx, partial);
    } else if (parent == COLL_NO_RANK) {
        coll_copy(ctx, output, input, count);
    } else {
        for (int64_t start = 0; start < count; start += segment)
            coll_send(ctx, coll_at(ctx, input, start), coll_min(segment, count - start), parent);
    }
}
