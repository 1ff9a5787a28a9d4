#include "sim/engines/smpi/pmpi/node_timeline.h"

#include <simgrid/engine.h>

#include "sim/engines/smpi/pmpi/recorder.h"

static Timeline *timeline_of(const SimulatedRank *self)
{
    return self->simulation->recorder ? recorder_timeline(self->simulation->recorder) : NULL;
}

static TimelineMessage *message_of(const Operation *operation)
{
    const Timeline *timeline = timeline_of(operation->owner);
    return timeline ? timeline_message(timeline, operation->message) : NULL;
}

static gint64 since_start(const SimulatedRank *self, double time)
{
    return recorder_picoseconds(time - self->simulation->start);
}

static void add_span(const Operation *operation, SpanKind kind, gint64 end)
{
    timeline_add_span(timeline_of(operation->owner), operation->owner->rank, kind, end,
                      message_of(operation)->bytes, operation->message);
}

/* Times are rounded separately, so a picosecond is no wait. */
static gboolean is_beyond_track(const SimulatedRank *self, gint64 end)
{
    return timeline_of(self) && end > timeline_rank_end(timeline_of(self), self->rank) + 1;
}

void node_timeline_wait_before(const SimulatedRank *self, double seconds)
{
    gint64 end = since_start(self, simgrid_get_clock() - seconds);
    if (is_beyond_track(self, end))
        timeline_add_span(timeline_of(self), self->rank, SPAN_WAIT, end, 0, TIMELINE_NONE);
}

void node_timeline_send(Operation *send, const NodeCosts *costs)
{
    const SimulatedRank *self = send->owner;
    if (!timeline_of(self))
        return;
    send->message = timeline_add_message(timeline_of(self), self->rank, send->peer, send->bytes);
    TimelineMessage *message = message_of(send);
    message->rendezvous = costs->is_rendezvous;
    message->sent = since_start(self, simgrid_get_clock());
    message->latency = recorder_picoseconds(costs->latency);
    message->transfer = recorder_picoseconds(costs->transfer);
    add_span(send, SPAN_SEND, message->sent);
    if (!costs->is_local)
        recorder_load_links(send);
}

void node_timeline_match(const Operation *receive, double handshake)
{
    TimelineMessage *message = message_of(receive);
    if (!message)
        return;
    message->expected = since_start(receive->owner, receive->posted_at);
    message->latency += recorder_picoseconds(handshake);
}

void node_timeline_arrive(const Operation *send)
{
    if (message_of(send))
        message_of(send)->arrived = since_start(send->owner, simgrid_get_clock());
}

void node_timeline_waited(const Operation *operation)
{
    gint64 end = since_start(operation->owner, operation->ready_at);
    if (is_beyond_track(operation->owner, end))
        add_span(operation, SPAN_WAIT, end);
    /* A test sees it a little later. */
    node_timeline_wait_before(operation->owner, 0);
}

void node_timeline_receive(const Operation *receive)
{
    if (message_of(receive))
        add_span(receive, SPAN_RECEIVE, since_start(receive->owner, simgrid_get_clock()));
}
