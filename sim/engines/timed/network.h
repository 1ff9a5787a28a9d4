/* What lies between the ranks of a timed run. Engines on this runtime differ in nothing else. */
#pragma once

#include "sim/engines/timed/engine.h"

/* A Request with its times. */
typedef struct {
    Request request;
    Ticks time;       /* when it was posted, after any overhead; once complete, when that is */
    Ticks arrival;    /* a send's, or NOT_YET */
    void *real_bytes; /* a send of bookkeeping: what it carries */
    int message;      /* a send's index in the timeline */
    guint8 rendezvous, buffered;
    guint8 links_left; /* the network's */
} TimedRequest;

#define NOT_YET ((Ticks)-1)

static inline TimedRequest *timed(Request *request)
{
    return (TimedRequest *)request;
}

/* One message alone on the network. */
typedef struct {
    gint64 bytes;
    Ticks send, isend, ssend, issend; /* as MPI calls them; MPI_Sendrecv counts as MPI_Isend */
    Ticks receive, synchronous_receive;
    Ticks latency, transfer;
    Ticks occupancy; /* of each link: g + transfer */
    Ticks handshake;
    Ticks least_duration;              /* from departure to arrival; see `overlaps_exchanges` */
    double per_byte;                   /* seconds, within a node */
    double latency_factor, wire_bytes; /* for `follow_route` */
    guint8 sharing;                    /* a LoggpSharing */
    guint8 rendezvous;                 /* even for a standard send */
    guint8
        buffered; /* a standard send is complete at once, though its data waits for the receive */
    guint8 is_copied; /* by the receiver's core, so the network never sees it */
    guint8 crosses_sockets;
} MessageCost;

typedef struct {
    double copy_per_byte, reduce_per_byte;
    double slowdown; /* of its cores and its memory; 1 for a sound host */
} HostCosts;

/* What the runtime must know of the machine, besides its messages. */
typedef struct {
    gint64 eager_limit; /* the largest message to oneself that need not wait for its receive */
    double least_send_overhead;
    HostCosts host;
    HostCosts (*host_of_node)(int node); /* NULL if `host` stands for all */
    LoggpEffects effects;
    gboolean has_intra_node_costs;
    gboolean
        overlaps_exchanges; /* a message leaves at once, and arrives as if it had waited its turn */
    SyncMode fastest_sync;
    double skew, noise; /* as in Conditions */
    guint32 seed;
} MachineTraits;

struct Network {
    MachineTraits (*traits)(const TimedRun *run);
    /* Around one attempt at a run. Events are open by then. */
    void (*open)(const TimedRun *run);
    void (*close)(void);
    MessageCost (*cost)(gboolean within_node, gint64 bytes);
    /* Optional. Completes a cost with what depends on the two ranks. */
    void (*follow_route)(const Request *send, MessageCost *cost);
    /* Optional. A send is posted. Its data may not leave before the coming call of `depart`. */
    void (*announce)(const TimedRequest *send, const MessageCost *cost);
    /* The data is ready at `time`. The network then calls protocol_left() and protocol_arrive(). */
    void (*depart)(TimedRequest *send, const MessageCost *cost, Ticks time);
};
