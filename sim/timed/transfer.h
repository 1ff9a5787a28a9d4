/* Messages on their way: the links they pass, and when their requests complete. */
#pragma once

#include "sim/timed/engine.h"
#include "sim/timed/message_cost.h"

/* A Request with its times. */
typedef struct {
    Request request;
    Ticks time;       /* when it was posted, after any overhead; once complete, when that is */
    Ticks arrival;    /* a send's, or NOT_YET */
    void *real_bytes; /* a send of bookkeeping: what it carries */
    int message;      /* a send's index in the timeline */
    guint8 rendezvous;
    guint8 links_left; /* shared links that it has yet to clear */
} TimedRequest;

#define NOT_YET ((Ticks)-1)

static inline TimedRequest *timed(Request *request)
{
    return (TimedRequest *)request;
}

/* The sender asks, the receiver answers once it has posted, and then the data leaves. */
static inline Ticks rendezvous_departure(const TimedRequest *send, const TimedRequest *receive,
                                         const Tariff *tariff)
{
    return MAX(send->time + tariff->handshake, receive->time) + tariff->handshake;
}

void network_open(const LoggpRun *run, Pace pace);
void network_close(void);

/* Call these when a send is posted and when it is matched. Both requests then complete in time. */
void network_send(TimedRequest *send, const Tariff *tariff);
void network_match(TimedRequest *send, TimedRequest *receive);

void network_complete(TimedRequest *request, Ticks time);

/* Suspends the running rank until the simulation has reached `time`. */
void network_sleep_until(Ticks time);

/* Handles the next few events. FALSE if there are none. */
gboolean network_advance(void);
