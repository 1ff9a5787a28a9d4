#include "sim/engines/timed/events.h"

Events events;

static void wake(void *rank)
{
    runtime_resume(GPOINTER_TO_INT(rank));
}

void events_open(SyncMode sync)
{
    events.sync = sync;
    events.now = 0;
    events.handlers[EVENT_WAKE] = wake;
}

void events_close(void)
{
    event_queue_clear(&events.queue);
}

void events_sleep_until(Ticks time)
{
    if (time <= events.now)
        return;
    events_schedule(time, EVENT_WAKE, GINT_TO_POINTER(runtime_rank()));
    runtime_suspend();
}

static void *subject_of(Event event)
{
    return GSIZE_TO_POINTER(event & EVENT_ADDRESS_MASK);
}

gboolean events_advance(void)
{
    const EventBatch *batch = event_queue_take(&events.queue);
    if (!batch)
        return FALSE;
    events.now = events.queue.now;
    for (int i = 1; i < batch->count; i++)
        __builtin_prefetch(subject_of(batch->entries[i].event));
    for (int i = 0; i < batch->count; i++) {
        Event event = batch->entries[i].event;
        events.handlers[event >> EVENT_KIND_SHIFT](subject_of(event));
    }
    return TRUE;
}
