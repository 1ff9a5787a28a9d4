/* Links that pass one message after another, in the order of asking. */
#include "sim/engines/loggp/links.h"

static inline SerialPort *port_for(const Fabric *fabric, int rank)
{
    return &fabric->serial[port_of(fabric, rank)];
}

/* A card that is wider than one message takes the next one sooner. */
static inline Ticks held_for(const Fabric *fabric, const MessageCost *cost)
{
    return fabric->width > 1 ? (Ticks)((double)cost->occupancy / fabric->width) : cost->occupancy;
}

static void inject(TimedRequest *send, const MessageCost *cost, const Fabric *fabric, Ticks time)
{
    SerialPort *port = port_for(fabric, send->request.owner);
    Ticks start = MAX(time, port->outgoing_free);
    port->undecided--;
    port->outgoing_free = ticks_checked(start + held_for(fabric, cost));
    events_schedule(start + cost->latency, EVENT_FIRST_BYTE, send);
    protocol_left(send, start);
}

void serial_announce(const TimedRequest *send)
{
    port_for(fabric_of(&send->request), send->request.owner)->undecided++;
}

/* A rank's eager sends reach a link of its own in order, so they need no event. */
void serial_depart(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    const Fabric *fabric = fabric_of(&send->request);
    if (!send->rendezvous && !fabric->port_of && fabric->serial[send->request.owner].undecided == 1)
        inject(send, cost, fabric, time);
    else
        events_schedule(time, EVENT_INJECT, send);
}

static void on_inject(void *subject)
{
    TimedRequest *send = subject;
    inject(send, message_cost(&send->request), fabric_of(&send->request), events.now);
}

static void on_first_byte(void *subject)
{
    TimedRequest *send = subject;
    const Fabric *fabric = fabric_of(&send->request);
    const MessageCost *cost = message_cost(&send->request);
    SerialPort *port = port_for(fabric, send->request.peer);
    Ticks start = MAX(events.now, port->incoming_free);
    port->incoming_free = ticks_checked(start + held_for(fabric, cost));
    protocol_arrive(send, start + cost->transfer);
}

void serial_handle_events(void)
{
    events.handlers[EVENT_INJECT] = on_inject;
    events.handlers[EVENT_FIRST_BYTE] = on_first_byte;
}
