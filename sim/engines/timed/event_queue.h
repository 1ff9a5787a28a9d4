/* The event queue: by time, and at equal times in the order of adding. Ranks in step make many
 * events at one time, so the heap holds batches of them and most events never touch it. */
#pragma once

#include "sim/engines/timed/ticks.h"

enum { EVENTS_PER_BATCH = 62, OPEN_BATCH_BITS = 8 };

/* The queue does not look inside. */
typedef guintptr Event;

typedef struct EventBatch {
    union {
        Ticks time;
        struct EventBatch *next_free;
    };
    int count;
    Event events[EVENTS_PER_BATCH];
} EventBatch;

typedef struct EventQueueEntry EventQueueEntry;

/* Starts as all zeros. */
typedef struct {
    EventBatch *open[1 << OPEN_BATCH_BITS]; /* by hash of time: the newest batch, if remembered */
    EventQueueEntry *heap;
    size_t length, capacity;
    guint64 batches_made;
    EventBatch *taken, *free_batches;
} EventQueue;

static inline EventBatch **event_queue_slot(EventQueue *queue, Ticks time)
{
    return &queue->open[((guint64)time * 0x9e3779b97f4a7c15) >> (64 - OPEN_BATCH_BITS)];
}

EventBatch *event_queue_open_batch(EventQueue *queue, Ticks time);

static inline void event_queue_add(EventQueue *queue, Ticks time, Event event)
{
    EventBatch *batch = *event_queue_slot(queue, time);
    if (!batch || batch->time != time || batch->count == EVENTS_PER_BATCH)
        batch = event_queue_open_batch(queue, time);
    batch->events[batch->count++] = event;
}

/* Removes the first few events, all of one time; NULL if there are none. Valid until the next call.
 */
const EventBatch *event_queue_take(EventQueue *queue);

void event_queue_clear(EventQueue *queue);
