/* A FairShare with the alarm that tells when a flow on it may have finished. */
#pragma once

#include "sim/engines/timed/events.h"
#include "sim/engines/timed/fair_share.h"

typedef struct {
    FairShare share;
    Ticks alarm; /* the earliest that is scheduled, while the link is busy */
} SharedLink;

static inline void shared_link_set_alarm(SharedLink *link, Ticks time, int event_kind)
{
    link->alarm = MAX(time, events.now);
    events_schedule(link->alarm, event_kind, link);
}

/* An alarm that has become too early stays: it will find nothing finished and set the next. */
static inline void shared_link_join(SharedLink *link, Ticks work, guint64 order, void *owner,
                                    int event_kind)
{
    gboolean was_idle = link->share.length == 0;
    fair_share_join(&link->share, events.now, work, order, owner);
    Ticks finish = fair_share_next_finish(&link->share);
    if (was_idle || finish < link->alarm)
        shared_link_set_alarm(link, finish, event_kind);
}

/* Hands the owner of each finished flow to `served`. */
static inline void shared_link_on_alarm(SharedLink *link, void (*served)(void *owner),
                                        int event_kind)
{
    if (link->alarm != events.now)
        return;
    for (void *owner; (owner = fair_share_take_finished(&link->share, events.now));)
        served(owner);
    if (link->share.length > 0)
        shared_link_set_alarm(link, fair_share_next_finish(&link->share), event_kind);
}
