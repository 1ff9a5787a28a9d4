/* One direction of a link that its flows divide equally. It counts the work that every present flow
 * has been served, so one joining or leaving costs O(log n) and not a pass over the others. */
#pragma once

#include "sim/engines/timed/ticks.h"

typedef struct {
    Ticks done_at; /* in served work */
    guint64 order;
    void *owner;
} FairShareEntry;

/* Starts as all zeros. */
typedef struct {
    Ticks updated, served;
    int length, capacity;
    union {
        FairShareEntry only;  /* while there is no capacity */
        FairShareEntry *heap; /* the first to finish is first */
    };
} FairShare;

/* `work` is the time that the flow would need alone. Flows that finish together leave by `order`.
 */
void fair_share_join(FairShare *link, Ticks now, Ticks work, guint64 order, void *owner);

/* When the next flow finishes unless another joins. The link must not be idle. */
Ticks fair_share_next_finish(const FairShare *link);

/* Removes a flow that has finished and returns its owner; NULL if there is none. */
void *fair_share_take_finished(FairShare *link, Ticks now);

void fair_share_clear(FairShare *link);
