/* The event queue: by time, and at equal times in the order of adding. Time never goes back, so it
 * is a radix heap: an event waits in the bucket of the highest digit in which its time differs from
 * the present. That only ever appends and scans, which suits a million pending events. */
#pragma once

#include "sim/engines/timed/ticks.h"

enum { EVENTS_PER_BATCH = 62, TIME_DIGIT_BITS = 6, TIME_DIGITS = 10 };

G_STATIC_ASSERT(TICKS_LIMIT >> TIME_DIGIT_BITS * TIME_DIGITS == 0);

/* A kind in the highest bits, and below that a number or an address. */
typedef guintptr Event;

enum { EVENT_KIND_SHIFT = 60, MAX_EVENT_KINDS = 16 };
#define EVENT_ADDRESS_MASK (((Event)1 << EVENT_KIND_SHIFT) - 1)

typedef struct EventBatch {
    struct EventBatch *next;
    int count;
    struct {
        Ticks time;
        Event event;
    } entries[EVENTS_PER_BATCH];
} EventBatch;

typedef struct {
    EventBatch *first, *last;
    Ticks earliest, latest;
} EventBucket;

/* Starts as all zeros. */
typedef struct {
    Ticks now;
    EventBucket due; /* at `now` */
    EventBucket later[TIME_DIGITS][1 << TIME_DIGIT_BITS];
    guint64 occupied[TIME_DIGITS]; /* a bit for each of those buckets */
    EventBatch *taken, *spare;
} EventQueue;

void event_queue_extend(EventQueue *queue, EventBucket *bucket, Ticks time);

static inline void event_queue_add(EventQueue *queue, Ticks time, Event event)
{
    EventBucket *bucket = &queue->due;
    if (ticks_checked(time) > queue->now) {
        int digit = (63 - __builtin_clzll(time ^ queue->now)) / TIME_DIGIT_BITS;
        int value = (int)(time >> digit * TIME_DIGIT_BITS) & ((1 << TIME_DIGIT_BITS) - 1);
        queue->occupied[digit] |= (guint64)1 << value;
        bucket = &queue->later[digit][value];
    }
    if (!bucket->first || bucket->last->count == EVENTS_PER_BATCH)
        event_queue_extend(queue, bucket, time);
    bucket->earliest = MIN(bucket->earliest, time);
    bucket->latest = MAX(bucket->latest, time);
    EventBatch *batch = bucket->last;
    batch->entries[batch->count].time = time;
    batch->entries[batch->count++].event = event;
}

/* Removes the first few events, and sets `now` to their time; NULL if there are none. Valid until
 * the next call. */
const EventBatch *event_queue_take(EventQueue *queue);

void event_queue_clear(EventQueue *queue);
