/* Links that concurrent messages divide. A message has arrived once both of its links have served
 * it. */
#include "sim/engines/loggp/links.h"

static guint64 flows_started;

static SharedSide *outgoing_side(const Fabric *fabric, const TimedRequest *send)
{
    return &fabric->shared[port_of(fabric, send->request.owner)].outgoing;
}

static SharedSide *incoming_side(const Fabric *fabric, const TimedRequest *send)
{
    return &fabric->shared[port_of(fabric, send->request.peer)].incoming;
}

static void set_alarm(SharedSide *side, Ticks time)
{
    side->alarm = MAX(time, events.now);
    events_schedule(side->alarm, EVENT_ALARM, side);
}

/* An alarm that has become too early stays: it will find nothing finished and set the next. */
static void join_side(SharedSide *side, TimedRequest *send, Ticks work)
{
    gboolean was_idle = side->share.length == 0;
    fair_share_join(&side->share, events.now, work, flows_started, send);
    Ticks finish = fair_share_next_finish(&side->share);
    if (was_idle || finish < side->alarm)
        set_alarm(side, finish);
}

static void on_join(void *subject)
{
    TimedRequest *send = subject;
    const Fabric *fabric = fabric_of(&send->request);
    SharedSide *outgoing = outgoing_side(fabric, send), *incoming = incoming_side(fabric, send);
    Ticks work = message_cost(&send->request)->occupancy;
    send->links_left = 2;
    flows_started++;
    if (outgoing->share.length > 0 || incoming->share.length > 0) {
        join_side(outgoing, send, work);
        join_side(incoming, send, work);
        return;
    }
    fair_share_join(&outgoing->share, events.now, work, flows_started, send);
    fair_share_join(&incoming->share, events.now, work, flows_started, send);
    outgoing->alarm = incoming->alarm = events.now + work;
    events_schedule(events.now + work, EVENT_TWO_ALARMS, send);
}

static void on_alarm(void *subject)
{
    SharedSide *side = subject;
    if (side->alarm != events.now)
        return;
    TimedRequest *send;
    while ((send = fair_share_take_finished(&side->share, events.now))) {
        if (--send->links_left == 0)
            protocol_arrive(send, events.now);
    }
    if (side->share.length > 0)
        set_alarm(side, fair_share_next_finish(&side->share));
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
