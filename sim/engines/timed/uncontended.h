/* The network of SYNC_UNCONTENDED. Each message is timed as if it had its links to itself, which
 * needs no events, and is then checked against the one before it on each link. */
#pragma once

#include "sim/engines/timed/protocol.h"

enum { UNCONTENDED_LONGEST_STREAK = 64 };

typedef struct {
    Ticks outgoing_free, incoming_free;
    int last_peer;
    guint streak; /* earlier sends in a row to that peer */
} UncontendedRank;

typedef struct {
    UncontendedRank *ranks;
    gint64 unchecked; /* messages that have not been held against their incoming link */
    int must_yield;   /* a rank, or -1 */
} Uncontended;

extern Uncontended uncontended;

static inline void uncontended_occupy(Ticks *free_from, Ticks start, const MessageCost *cost)
{
    if (G_UNLIKELY(start < *free_from) && cost->sharing != LOGGP_UNLIMITED)
        runtime_stop(RUN_STOPPED, "met contention");
    *free_from = start + cost->occupancy;
}

static inline void uncontended_depart(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    send->arrival = ticks_checked(time + cost->latency + cost->transfer);
    uncontended_occupy(&uncontended.ranks[send->request.owner].outgoing_free,
                       cost->sharing == LOGGP_SHARED ? send->arrival - cost->occupancy : time,
                       cost);
    send->time = send->rendezvous ? send->arrival : time;
    runtime_complete(&send->request);
}

static inline void uncontended_send(TimedRequest *send, const MessageCost *cost)
{
    uncontended.unchecked++;
    if (!send->rendezvous)
        uncontended_depart(send, cost, send->time);

    UncontendedRank *sender = &uncontended.ranks[send->request.owner];
    sender->streak = sender->last_peer == send->request.peer ? sender->streak + 1 : 0;
    sender->last_peer = send->request.peer;
    if (sender->streak % UNCONTENDED_LONGEST_STREAK == 0)
        uncontended.must_yield = send->request.owner;
    else if (uncontended.must_yield != send->request.owner)
        uncontended.must_yield = -1;
}

static inline void uncontended_match(TimedRequest *send, TimedRequest *receive)
{
    if (send->rendezvous) {
        const MessageCost *cost = message_cost(&send->request);
        uncontended_depart(send, cost, rendezvous_departure(send, receive, cost));
    }
    receive->time = send->arrival;
    runtime_complete(&receive->request);
}

static inline void uncontended_receive(const TimedRequest *send, const MessageCost *cost)
{
    Ticks before_arrival = cost->sharing == LOGGP_SHARED ? cost->occupancy : cost->transfer;
    uncontended_occupy(&uncontended.ranks[send->request.peer].incoming_free,
                       send->arrival - before_arrival, cost);
    uncontended.unchecked--;
}

/* Call in each wait; only speed depends on it. A rank that streams to one peer goes on for a while,
 * which saves switches. One that changes peers lets the others catch up, since ranks that stay in
 * step walk the memory in order. */
static inline void uncontended_stay_in_step(int rank)
{
    if (uncontended.must_yield != rank)
        return;
    uncontended.must_yield = -1;
    runtime_resume(rank);
    runtime_suspend();
}
