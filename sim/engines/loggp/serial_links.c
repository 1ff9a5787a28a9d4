/* Links that pass one message after another, in the order of asking. */
#include "sim/engines/loggp/links.h"

static SerialPort *port_for(const TimedRequest *send, int rank)
{
    const Fabric *fabric = fabric_of(&send->request);
    return &fabric->serial[port_of(fabric, rank)];
}

/* A card that is wider than one message takes the next one sooner. */
static Ticks held_for(const TimedRequest *send, const MessageCost *cost)
{
    double width = fabric_of(&send->request)->width;
    return width > 1 ? (Ticks)((double)cost->occupancy / width) : cost->occupancy;
}

static void inject(TimedRequest *send, const MessageCost *cost, SerialPort *port, Ticks time)
{
    Ticks start = MAX(time, port->outgoing_free);
    port->undecided--;
    port->outgoing_free = ticks_checked(start + held_for(send, cost));
    events_schedule(start + cost->latency, EVENT_FIRST_BYTE, send);
    protocol_left(send, start);
}

void serial_announce(const TimedRequest *send)
{
    port_for(send, send->request.owner)->undecided++;
}

/* A rank's eager sends reach a link of its own in order, so they need no event. */
void serial_depart(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    SerialPort *port = port_for(send, send->request.owner);
    if (!send->rendezvous && port->undecided == 1 && !fabric_of(&send->request)->port_of)
        inject(send, cost, port, time);
    else
        events_schedule(time, EVENT_INJECT, send);
}

static void on_inject(void *subject)
{
    TimedRequest *send = subject;
    inject(send, message_cost(&send->request), port_for(send, send->request.owner), events.now);
}

static void on_first_byte(void *subject)
{
    TimedRequest *send = subject;
    const MessageCost *cost = message_cost(&send->request);
    SerialPort *port = port_for(send, send->request.peer);
    Ticks start = MAX(events.now, port->incoming_free);
    port->incoming_free = ticks_checked(start + held_for(send, cost));
    protocol_arrive(send, start + cost->transfer);
}

void serial_handle_events(void)
{
    events.handlers[EVENT_INJECT] = on_inject;
    events.handlers[EVENT_FIRST_BYTE] = on_first_byte;
}
