/* Simulated time as all ranks share it: what is due when, and how far a rank may run ahead. */
#pragma once

#include "sim/engines/timed/event_queue.h"

/* Ways to simulate, from the fastest. One that finds it cannot give the exact result stops, and the
 * run starts over with the next. */
typedef enum {
    SYNC_UNCONTENDED, /* no two messages are on one link at once, so there are no events */
    SYNC_RUN_AHEAD,   /* a rank goes on as soon as the times it waits for are known */
    SYNC_LOCKSTEP     /* all in the order of time, as a choice among messages needs */
} SyncMode;

typedef enum {
    EVENT_WAKE,
    EVENT_COMPLETE,
    EVENT_ANNOUNCE,
    EVENT_EXCHANGE,
    EVENT_CARD,
    EVENT_CORE,
    EVENT_MEMORY,
    FIRST_NETWORK_EVENT /* a network numbers its own from here */
} EventKind;

typedef void (*EventHandler)(void *subject);

typedef struct {
    SyncMode sync;
    Ticks now;
    EventQueue queue;
    EventHandler handlers[MAX_EVENT_KINDS]; /* by kind; each is set by whoever schedules it */
} Events;

extern Events events;

void events_open(SyncMode sync);
void events_close(void);

static inline void events_schedule(Ticks time, int kind, const void *subject)
{
    event_queue_add(&events.queue, time, (Event)kind << EVENT_KIND_SHIFT | (Event)subject);
}

/* Suspends the running rank until the simulation has reached `time`. */
void events_sleep_until(Ticks time);

/* Handles the next few events. FALSE if there are none. */
gboolean events_advance(void);
