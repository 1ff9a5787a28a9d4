/* What network.c shares with the kinds of link. */
#pragma once

#include "sim/timed/event_queue.h"
#include "sim/timed/fair_share.h"
#include "sim/timed/transfer.h"

enum { EVENT_KIND_BITS = 3 };

/* An Event is its kind, in the low bits of an address or below a rank. */
typedef enum {
    EVENT_WAKE,       /* a rank */
    EVENT_COMPLETE,   /* a request */
    EVENT_INJECT,     /* a send asks for its serial outgoing link */
    EVENT_FIRST_BYTE, /* a send asks for its serial incoming link */
    EVENT_JOIN,       /* a send starts to flow on its two shared links */
    EVENT_ALARM,      /* a SharedSide may have a finished flow */
    EVENT_TWO_ALARMS  /* the same for both links of a send */
} EventKind;

typedef struct {
    Ticks outgoing_free, incoming_free;
    int undecided; /* sends that are posted and have no place on the link yet */
} SerialPort;

typedef struct {
    FairShare share;
    Ticks alarm; /* the earliest on the agenda, while the link is busy */
} SharedSide;

typedef struct {
    SharedSide outgoing, incoming;
} SharedPort;

/* One kind of link: a port for each node between nodes, and for each rank within them. */
typedef struct {
    const LoggpLink *link;
    int n_ports;
    const int *port_of; /* by rank; NULL if each rank has its own */
    SerialPort *serial;
    SharedPort *shared;
} Fabric;

typedef struct {
    Pace pace;
    Fabric fabrics[2]; /* between nodes, and within them */
    Agenda agenda;
    Ticks now;
    guint64 flows_started;
} Network;

extern Network network;

static inline Fabric *fabric_of(const Request *send)
{
    return &network.fabrics[tariffs_within_node(send)];
}

static inline int port_of(const Fabric *fabric, int rank)
{
    return fabric->port_of ? fabric->port_of[rank] : rank;
}

static inline void schedule(Ticks time, EventKind kind, const void *subject)
{
    agenda_add(&network.agenda, time, (guintptr)subject | kind);
}

/* Announces the time of the last byte, which may lie ahead. */
static inline void arrive(TimedRequest *send, Ticks time)
{
    send->arrival = time;
    if (send->request.partner)
        network_complete(timed(send->request.partner), time);
    if (send->rendezvous)
        network_complete(send, time);
}

void serial_announce(const TimedRequest *send);
void serial_depart(TimedRequest *send, const Tariff *tariff, Ticks time);
void serial_on_inject(TimedRequest *send);
void serial_on_first_byte(TimedRequest *send);

void shared_on_join(TimedRequest *send);
void shared_on_alarm(SharedSide *side);
void shared_on_two_alarms(const TimedRequest *send);
