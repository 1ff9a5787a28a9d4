/* Transfers that all go at one rate. It counts the bytes that each has been served, so a change of
 * that rate costs the same for any number of them. */
#pragma once

#include "sim/engines/timed/ticks.h"

typedef struct {
    double done_at; /* in served bytes */
    void *owner;
} FinishEntry;

/* Starts as all zeros. */
typedef struct {
    double rate; /* of each, in bytes a tick */
    double served;
    int length, capacity;
    union {
        FinishEntry only;  /* while there is no capacity */
        FinishEntry *heap; /* the first to finish is first */
    };
} FinishQueue;

static inline FinishEntry *finish_queue_entries(const FinishQueue *queue)
{
    return queue->capacity > 0 ? queue->heap : (FinishEntry *)&queue->only;
}

static inline void finish_queue_serve(FinishQueue *queue, Ticks duration)
{
    queue->served += queue->rate * (double)duration;
}

/* How long until the first is done, at the present rate. */
static inline Ticks finish_queue_wait(const FinishQueue *queue)
{
    double ticks = (finish_queue_entries(queue)->done_at - queue->served) / queue->rate;
    return ticks_from_seconds(MAX(ticks, 0) / TICKS_PER_SECOND);
}

void finish_queue_add(FinishQueue *queue, double bytes, void *owner);

/* Removes a transfer that is done and returns its owner; NULL if there is none. */
void *finish_queue_take(FinishQueue *queue);

/* Leaves it as it started. */
void finish_queue_clear(FinishQueue *queue);
