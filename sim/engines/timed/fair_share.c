#include "sim/engines/timed/fair_share.h"

static gboolean precedes(const FairShareEntry *a, const FairShareEntry *b)
{
    return a->done_at < b->done_at || (a->done_at == b->done_at && a->order < b->order);
}

#define HEAP_ENTRY FairShareEntry
#include "sim/engines/timed/heap.h"

static FairShareEntry *flows(const FairShare *link)
{
    return link->capacity > 0 ? link->heap : (FairShareEntry *)&link->only;
}

/* Time that does not divide among the flows is kept for the next call, so none is lost. */
static void serve_until(FairShare *link, Ticks now)
{
    Ticks each = link->length == 1 ? now - link->updated : (now - link->updated) / link->length;
    link->served += each;
    link->updated += each * link->length;
}

static void grow(FairShare *link)
{
    int capacity = 4 * link->length;
    FairShareEntry *heap =
        memcpy(g_new(FairShareEntry, capacity), flows(link), sizeof(FairShareEntry) * link->length);
    fair_share_clear(link);
    link->heap = heap;
    link->capacity = capacity;
}

void fair_share_join(FairShare *link, Ticks now, Ticks work, guint64 order, void *owner)
{
    if (link->length == 0) {
        link->updated = now;
        link->served = 0;
    } else {
        serve_until(link, now);
        if (link->length >= link->capacity)
            grow(link);
    }
    heap_push(flows(link), link->length++, (FairShareEntry){link->served + work, order, owner});
}

Ticks fair_share_next_finish(const FairShare *link)
{
    Ticks remaining;
    if (__builtin_mul_overflow(flows(link)->done_at - link->served, link->length, &remaining))
        ticks_overflow();
    return link->updated + ticks_checked(remaining);
}

void *fair_share_take_finished(FairShare *link, Ticks now)
{
    if (link->length == 0)
        return NULL;
    if (now > link->updated)
        serve_until(link, now);
    if (flows(link)->done_at > link->served)
        return NULL;
    return heap_pop(flows(link), link->length--).owner;
}

void fair_share_clear(FairShare *link)
{
    if (link->capacity > 0)
        g_free(link->heap);
}
