/* A rank's unmatched receives, or the unmatched sends to it. A long queue is hashed by source, so
 * that matching stays fast when every rank sends to one. */
#pragma once

#include "sim/engines/runtime/arena.h"
#include "sim/engines/runtime/runtime.h"

/* Starts as all zeros. A list is circular, oldest first, and known by its newest request. */
typedef struct {
    union {
        Request *list;
        Request **lists;
    };
    guint32 length;
    guint8 bits;        /* there are 2^bits lists */
    guint8 stays_whole; /* one list for good, as MPI_ANY_SOURCE needs */
} Queue;

static inline int queue_source_of(const Request *request)
{
    return request->kind == REQUEST_RECEIVE ? request->peer : request->owner;
}

void queue_join(Queue *queue, Request *request, Arena *arena);

/* Most queues hold one request at a time, and that case is inline. */
static inline void queue_append(Queue *queue, Request *request, Arena *arena)
{
    if (queue->length > 0 || queue->bits > 0) {
        queue_join(queue, request, arena);
        return;
    }
    queue->list = request->next = request;
    queue->length = 1;
}

/* Removes and returns the oldest request that agrees with the envelope, or NULL. */
Request *queue_search(Queue *queue, int source, int tag, int context);

/* The same, but it stays. */
Request *queue_peek(Queue *queue, int source, int tag, int context);

void queue_remove(Queue *queue, Request *request);

static inline Request *queue_take(Queue *queue, int source, int tag, int context)
{
    if (queue->length == 0)
        return NULL;
    Request *only = queue->length == 1 && queue->bits == 0 ? queue->list : NULL;
    if (!only || queue_source_of(only) != source || only->tag != tag || only->context != context)
        return queue_search(queue, source, tag, context);
    queue->list = NULL;
    queue->length = 0;
    return only;
}

/* Call before MPI_ANY_SOURCE is stored or looked for. */
void queue_make_whole(Queue *queue);
