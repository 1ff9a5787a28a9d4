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
    guint8 rendezvous;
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
    Ticks send, isend, receive;
    Ticks latency, transfer;
    Ticks occupancy; /* of each link: g + transfer */
    Ticks handshake;
    LoggpSharing sharing;
    gboolean rendezvous; /* even for a standard send */
} MessageCost;

/* What the runtime must know of the machine, besides its messages. */
typedef struct {
    gint64 eager_limit; /* the largest message to oneself that need not wait for its receive */
    double reduce_per_byte, copy_per_byte;
    LoggpEffects effects;
    gboolean has_intra_node_costs;
    SyncMode fastest_sync;
} MachineTraits;

struct Network {
    MachineTraits (*traits)(const TimedRun *run);
    /* Around one attempt at a run. Events are open by then. */
    void (*open)(const TimedRun *run);
    void (*close)(void);
    MessageCost (*cost)(gboolean within_node, gint64 bytes);
    /* A send is posted. Its data may not leave before the coming call of `depart`. */
    void (*announce)(const TimedRequest *send, const MessageCost *cost);
    /* The data is ready at `time`. The network then calls protocol_left() and protocol_arrive(). */
    void (*depart)(TimedRequest *send, const MessageCost *cost, Ticks time);
};
