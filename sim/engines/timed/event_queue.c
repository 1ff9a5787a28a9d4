#include "sim/engines/timed/event_queue.h"

void event_queue_extend(EventQueue *queue, EventBucket *bucket, Ticks time)
{
    EventBatch *batch = queue->spare ? queue->spare : g_new(EventBatch, 1);
    queue->spare = queue->spare ? batch->next : NULL;
    batch->next = NULL;
    batch->count = 0;
    if (bucket->first)
        bucket->last = bucket->last->next = batch;
    else
        *bucket = (EventBucket){batch, batch, time, time};
}

static void recycle(EventQueue *queue, EventBatch *batch)
{
    batch->next = queue->spare;
    queue->spare = batch;
}

/* Moves on to the earliest time in the queue. FALSE if it is empty. */
static gboolean advance(EventQueue *queue)
{
    int digit = 0;
    while (digit < TIME_DIGITS && !queue->occupied[digit])
        digit++;
    if (digit == TIME_DIGITS)
        return FALSE;
    EventBucket *next = &queue->later[digit][__builtin_ctzll(queue->occupied[digit])];
    queue->occupied[digit] &= queue->occupied[digit] - 1;
    queue->now = next->earliest;
    if (next->latest == next->earliest) {
        queue->due = *next;
        next->first = NULL;
    }
    while (next->first) {
        EventBatch *batch = next->first;
        next->first = batch->next;
        for (int i = 0; i < batch->count; i++) {
            /* The last few are about to be handled, and most point at what they concern. */
            if (!batch->next)
                __builtin_prefetch(GSIZE_TO_POINTER(batch->entries[i].event & EVENT_ADDRESS_MASK));
            event_queue_add(queue, batch->entries[i].time, batch->entries[i].event);
        }
        recycle(queue, batch);
    }
    return TRUE;
}

const EventBatch *event_queue_take(EventQueue *queue)
{
    if (queue->taken)
        recycle(queue, g_steal_pointer(&queue->taken));
    while (!queue->due.first)
        if (!advance(queue))
            return NULL;
    queue->taken = queue->due.first;
    queue->due.first = queue->taken->next;
    return queue->taken;
}

void event_queue_clear(EventQueue *queue)
{
    while (event_queue_take(queue))
        continue;
    while (queue->spare) {
        g_autofree EventBatch *batch = queue->spare;
        queue->spare = batch->next;
    }
    queue->now = 0;
}
