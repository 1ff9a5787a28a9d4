/* What network.c shares with the kinds of link. */
#pragma once

#include "sim/engines/timed/finish_queue.h"
#include "sim/engines/timed/protocol.h"
#include "sim/engines/timed/shared_link.h"

enum {
    EVENT_INJECT = FIRST_NETWORK_EVENT, /* a send asks for its serial outgoing link */
    EVENT_FIRST_BYTE,                   /* a send asks for its serial incoming link */
    EVENT_JOIN,                         /* a send starts to flow on its two shared links */
    EVENT_ALARM,                        /* a SharedLink may have a finished flow */
    EVENT_TWO_ALARMS                    /* the same for both links of a send */
};

typedef struct {
    Ticks outgoing_free, incoming_free;
    int undecided; /* sends that are posted and have no place on the link yet */
} SerialPort;

typedef struct {
    SharedLink outgoing, incoming;
} SharedPort;

typedef struct {
    FinishQueue messages;
    Ticks updated, alarm; /* the earliest that is scheduled, while there are messages */
} WideLink;

typedef struct {
    WideLink outgoing, incoming;
} WidePort;

/* One kind of link: a port for each node between nodes, and for each rank within them. */
typedef struct {
    int n_ports;
    const int *port_of; /* by rank; NULL if each rank has its own */
    double width;       /* how many messages a link carries at full speed */
    SerialPort *serial;
    SharedPort *shared;
    WidePort *wide; /* in place of `shared`, if the width is above 1 */
} Fabric;

extern Fabric fabrics[2]; /* between nodes, and within them */

static inline Fabric *fabric_of(const Request *send)
{
    return &fabrics[message_is_within_node(send)];
}

static inline int port_of(const Fabric *fabric, int rank)
{
    return fabric->port_of ? fabric->port_of[rank] : rank;
}

void serial_announce(const TimedRequest *send);
void serial_depart(TimedRequest *send, const MessageCost *cost, Ticks time);
void serial_handle_events(void);
void shared_handle_events(void);
void wide_handle_events(void);
