#include "sim/timed/event_queue.h"

struct AgendaEntry {
    Ticks time;
    guint64 order;
    EventBatch *batch;
};

static gboolean precedes(const AgendaEntry *a, const AgendaEntry *b)
{
    return a->time < b->time || (a->time == b->time && a->order < b->order);
}

#define HEAP_ENTRY AgendaEntry
#include "sim/timed/heap.h"

EventBatch *agenda_open_batch(Agenda *agenda, Ticks time)
{
    ticks_checked(time);
    EventBatch *batch = agenda->free_batches;
    if (batch)
        agenda->free_batches = batch->next_free;
    else
        batch = g_new(EventBatch, 1);
    batch->time = time;
    batch->count = 0;

    if (agenda->length == agenda->capacity) {
        agenda->capacity = MAX(2 * agenda->capacity, 64);
        agenda->heap = g_renew(AgendaEntry, agenda->heap, agenda->capacity);
    }
    heap_push(agenda->heap, agenda->length++, (AgendaEntry){time, agenda->batches_made++, batch});
    return *agenda_slot(agenda, time) = batch;
}

const EventBatch *agenda_take(Agenda *agenda)
{
    if (agenda->taken) {
        agenda->taken->next_free = agenda->free_batches;
        agenda->free_batches = g_steal_pointer(&agenda->taken);
    }
    if (agenda->length == 0)
        return NULL;
    EventBatch *batch = heap_pop(agenda->heap, agenda->length--).batch;
    EventBatch **slot = agenda_slot(agenda, batch->time);
    if (*slot == batch)
        *slot = NULL;
    return agenda->taken = batch;
}

void agenda_clear(Agenda *agenda)
{
    while (agenda_take(agenda))
        continue;
    while (agenda->free_batches) {
        g_autofree EventBatch *batch = agenda->free_batches;
        agenda->free_batches = batch->next_free;
    }
    g_free(agenda->heap);
    *agenda = (Agenda){0};
}
