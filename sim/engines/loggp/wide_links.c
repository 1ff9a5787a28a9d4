/* Shared links between nodes whose cards carry more than one message can use. Each of n messages
 * goes at width / n of its speed, and never above it. */
#include "sim/engines/loggp/links.h"

static void serve(WideLink *link)
{
    finish_queue_serve(&link->messages, events.now - link->updated);
    link->updated = events.now;
}

/* An alarm that has become too early stays: it will find nothing finished and set the next. */
static void share_out(WideLink *link, gboolean has_alarm)
{
    if (link->messages.length == 0)
        return;
    link->messages.rate = MIN(fabrics[FALSE].width / link->messages.length, 1);
    Ticks finish = ticks_checked(events.now + finish_queue_wait(&link->messages));
    if (!has_alarm || finish < link->alarm) {
        link->alarm = finish;
        events_schedule(finish, EVENT_ALARM, link);
    }
}

static void join(WideLink *link, TimedRequest *send, Ticks work)
{
    serve(link);
    finish_queue_add(&link->messages, (double)work, send);
    share_out(link, link->messages.length > 1);
}

static void on_join(void *subject)
{
    TimedRequest *send = subject;
    const Fabric *fabric = &fabrics[FALSE];
    Ticks work = message_cost(&send->request)->occupancy;
    send->links_left = 2;
    join(&fabric->wide[port_of(fabric, send->request.owner)].outgoing, send, work);
    join(&fabric->wide[port_of(fabric, send->request.peer)].incoming, send, work);
}

static void on_alarm(void *subject)
{
    WideLink *link = subject;
    if (link->alarm != events.now)
        return;
    serve(link);
    for (TimedRequest *send; (send = finish_queue_take(&link->messages));)
        if (--send->links_left == 0)
            protocol_arrive(send, events.now);
    share_out(link, FALSE);
}

void wide_handle_events(void)
{
    events.handlers[EVENT_JOIN] = on_join;
    events.handlers[EVENT_ALARM] = on_alarm;
}
