/* The event queue: by time, and at equal times in the order of adding. Ranks in step make many
 * events at one time, so the heap holds batches of them and most events never touch it. */
#pragma once

#include "sim/timed/ticks.h"

enum { AGENDA_BATCH_EVENTS = 62, AGENDA_OPEN_BITS = 8 };

/* The agenda does not look inside. */
typedef guintptr Event;

typedef struct EventBatch {
    union {
        Ticks time;
        struct EventBatch *next_free;
    };
    int count;
    Event events[AGENDA_BATCH_EVENTS];
} EventBatch;

typedef struct AgendaEntry AgendaEntry;

/* Starts as all zeros. */
typedef struct {
    EventBatch *open[1 << AGENDA_OPEN_BITS]; /* by hash of time: the newest batch, if remembered */
    AgendaEntry *heap;
    size_t length, capacity;
    guint64 batches_made;
    EventBatch *taken, *free_batches;
} Agenda;

static inline EventBatch **agenda_slot(Agenda *agenda, Ticks time)
{
    return &agenda->open[((guint64)time * 0x9e3779b97f4a7c15) >> (64 - AGENDA_OPEN_BITS)];
}

EventBatch *agenda_open_batch(Agenda *agenda, Ticks time);

static inline void agenda_add(Agenda *agenda, Ticks time, Event event)
{
    EventBatch *batch = *agenda_slot(agenda, time);
    if (!batch || batch->time != time || batch->count == AGENDA_BATCH_EVENTS)
        batch = agenda_open_batch(agenda, time);
    batch->events[batch->count++] = event;
}

/* Removes the first few events, all of one time; NULL if there are none. Valid until the next call.
 */
const EventBatch *agenda_take(Agenda *agenda);

void agenda_clear(Agenda *agenda);
