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

void queue_append(Queue *queue, Request *request, Arena *arena);

/* Removes and returns the oldest request that agrees with the envelope, or NULL. */
Request *queue_search(Queue *queue, int source, int tag, int context);

/* The same, but it stays. */
Request *queue_peek(Queue *queue, int source, int tag, int context);

void queue_remove(Queue *queue, Request *request);

static inline Request *queue_take(Queue *queue, int source, int tag, int context)
{
    return queue->length > 0 ? queue_search(queue, source, tag, context) : NULL;
}

/* Call before MPI_ANY_SOURCE is stored or looked for. */
void queue_make_whole(Queue *queue);
