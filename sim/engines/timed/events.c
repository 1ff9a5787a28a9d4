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

gboolean events_advance(void)
{
    const EventBatch *batch = event_queue_take(&events.queue);
    if (!batch)
        return FALSE;
    events.now = events.queue.now;
    for (int i = 0; i < batch->count; i++) {
        Event event = batch->entries[i].event, kind = event >> EVENT_KIND_SHIFT;
        events.handlers[kind](GSIZE_TO_POINTER(event ^ kind << EVENT_KIND_SHIFT));
    }
    return TRUE;
}
