#include "sim/engines/timed/finish_queue.h"

static gboolean precedes(const FinishEntry *a, const FinishEntry *b)
{
    return a->done_at < b->done_at;
}

#define HEAP_ENTRY FinishEntry
#include "sim/engines/timed/heap.h"

static void grow(FinishQueue *queue)
{
    FinishEntry only = queue->only;
    queue->heap =
        g_renew(FinishEntry, queue->capacity > 0 ? queue->heap : NULL, 4L * queue->length);
    if (queue->capacity == 0)
        queue->heap[0] = only;
    queue->capacity = 4 * queue->length;
}

void finish_queue_add(FinishQueue *queue, double bytes, void *owner)
{
    if (queue->length == 0)
        queue->served = 0;
    else if (queue->length >= queue->capacity)
        grow(queue);
    heap_push(finish_queue_entries(queue), queue->length++,
              (FinishEntry){queue->served + bytes, owner});
}

/* Times are rounded to a tick, so what is left of one counts as served. */
void *finish_queue_take(FinishQueue *queue)
{
    FinishEntry *entries = finish_queue_entries(queue);
    if (queue->length == 0 ||
        entries->done_at - queue->served > queue->rate + queue->served * 4 * DBL_EPSILON)
        return NULL;
    return heap_pop(entries, queue->length--).owner;
}

void finish_queue_clear(FinishQueue *queue)
{
    if (queue->capacity > 0)
        g_free(queue->heap);
    *queue = (FinishQueue){0};
}
