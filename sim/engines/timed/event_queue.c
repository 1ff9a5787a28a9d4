#include "sim/engines/timed/event_queue.h"

struct EventQueueEntry {
    Ticks time;
    guint64 order;
    EventBatch *batch;
};

static gboolean precedes(const EventQueueEntry *a, const EventQueueEntry *b)
{
    return a->time < b->time || (a->time == b->time && a->order < b->order);
}

#define HEAP_ENTRY EventQueueEntry
#include "sim/engines/timed/heap.h"

EventBatch *event_queue_open_batch(EventQueue *queue, Ticks time)
{
    ticks_checked(time);
    EventBatch *batch = queue->free_batches;
    if (batch)
        queue->free_batches = batch->next_free;
    else
        batch = g_new(EventBatch, 1);
    batch->time = time;
    batch->count = 0;

    if (queue->length == queue->capacity) {
        queue->capacity = MAX(2 * queue->capacity, 64);
        queue->heap = g_renew(EventQueueEntry, queue->heap, queue->capacity);
    }
    heap_push(queue->heap, queue->length++, (EventQueueEntry){time, queue->batches_made++, batch});
    return *event_queue_slot(queue, time) = batch;
}

const EventBatch *event_queue_take(EventQueue *queue)
{
    if (queue->taken) {
        queue->taken->next_free = queue->free_batches;
        queue->free_batches = g_steal_pointer(&queue->taken);
    }
    if (queue->length == 0)
        return NULL;
    EventBatch *batch = heap_pop(queue->heap, queue->length--).batch;
    EventBatch **slot = event_queue_slot(queue, batch->time);
    if (*slot == batch)
        *slot = NULL;
    return queue->taken = batch;
}

void event_queue_clear(EventQueue *queue)
{
    while (event_queue_take(queue))
        continue;
    while (queue->free_batches) {
        g_autofree EventBatch *batch = queue->free_batches;
        queue->free_batches = batch->next_free;
    }
    g_free(queue->heap);
    *queue = (EventQueue){0};
}
