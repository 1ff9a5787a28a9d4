/* Links that concurrent messages divide. A message has arrived once both of its links have served
 * it. */
#include "sim/engines/loggp/links.h"

static guint64 flows_started;

static SharedLink *outgoing_side(const Fabric *fabric, const TimedRequest *send)
{
    return &fabric->shared[port_of(fabric, send->request.owner)].outgoing;
}

static SharedLink *incoming_side(const Fabric *fabric, const TimedRequest *send)
{
    return &fabric->shared[port_of(fabric, send->request.peer)].incoming;
}

static void on_join(void *subject)
{
    TimedRequest *send = subject;
    const Fabric *fabric = fabric_of(&send->request);
    SharedLink *outgoing = outgoing_side(fabric, send), *incoming = incoming_side(fabric, send);
    Ticks work = message_cost(&send->request)->occupancy;
    send->links_left = 2;
    flows_started++;
    if (outgoing->share.length > 0 || incoming->share.length > 0) {
        shared_link_join(outgoing, work, flows_started, send, EVENT_ALARM);
        shared_link_join(incoming, work, flows_started, send, EVENT_ALARM);
        return;
    }
    fair_share_join(&outgoing->share, events.now, work, flows_started, send);
    fair_share_join(&incoming->share, events.now, work, flows_started, send);
    outgoing->alarm = incoming->alarm = events.now + work;
    events_schedule(events.now + work, EVENT_TWO_ALARMS, send);
}

static void on_served(void *owner)
{
    TimedRequest *send = owner;
    if (--send->links_left == 0)
        protocol_arrive(send, events.now);
}

static void on_alarm(void *link)
{
    shared_link_on_alarm(link, on_served, EVENT_ALARM);
}

static void on_two_alarms(void *subject)
{
    const TimedRequest *send = subject;
    const Fabric *fabric = fabric_of(&send->request);
    on_alarm(outgoing_side(fabric, send));
    on_alarm(incoming_side(fabric, send));
}

void shared_handle_events(void)
{
    events.handlers[EVENT_JOIN] = on_join;
    events.handlers[EVENT_ALARM] = on_alarm;
    events.handlers[EVENT_TWO_ALARMS] = on_two_alarms;
}
