#include "sim/engines/smpi/pmpi/recorder.h"

#include <math.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <xbt/config.h>

#include "models/platform/platform.h"
#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/link_loads.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/network_model.h"
#include "sim/engines/machine/settings.h"

struct Recorder {
    const CollNodeMap *nodes;
    Timeline *timeline;
    LinkLoads *loads;
};

Recorder *recorder_new(const CollNodeMap *nodes, int ranks)
{
    Recorder recorder = {nodes, timeline_new(ranks), link_loads_new()};
    return g_memdup2(&recorder, sizeof recorder);
}

Timeline *recorder_timeline(const Recorder *recorder)
{
    return recorder->timeline;
}

gint64 recorder_picoseconds(double seconds)
{
    return llround(seconds * 1e12);
}

static gint64 now(const SimulatedRank *self)
{
    return recorder_picoseconds(simgrid_get_clock() - self->simulation->start);
}

void recorder_work(const SimulatedRank *self, SpanKind kind, gint64 bytes)
{
    const Recorder *recorder = self->simulation->recorder;
    if (recorder)
        timeline_add_span(recorder->timeline, self->rank, kind, now(self), bytes, TIMELINE_NONE);
}

void recorder_load_links(const Operation *send)
{
    const Simulation *simulation = send->owner->simulation;
    link_loads_add(simulation->recorder->loads, send->owner->host,
                   simulation->of_rank[send->peer].host, send->bytes);
}

static void follow_route(Recorder *recorder, TimelineMessage *message)
{
    sg_host_t from = machine_simgrid_host(recorder->nodes->node_of[message->source]);
    sg_host_t to = machine_simgrid_host(recorder->nodes->node_of[message->destination]);
    double bandwidth = link_loads_add(recorder->loads, from, to, message->bytes);
    gint64 size = message->bytes + SMPI_ENVELOPE_BYTES;
    message->latency = recorder_picoseconds(sg_host_get_route_latency(from, to) *
                                            network_model_latency_factor(message->bytes));
    message->transfer = recorder_picoseconds(
        (double)size / (bandwidth * network_model_bandwidth_factor(message->bytes)));
}

void recorder_before_send(Operation *send, gboolean synchronous)
{
    const SimulatedRank *self = send->owner;
    Recorder *recorder = self->simulation->recorder;
    if (!recorder)
        return;
    send->message = timeline_add_message(recorder->timeline, self->rank, send->peer, send->bytes);
    TimelineMessage *message = timeline_message(recorder->timeline, send->message);
    message->rendezvous = synchronous || send->bytes >= sg_cfg_get_int(EARLY_DEPARTURE_KEY);
    message->sent = now(self);
    message->arrived = G_MAXINT64;
    follow_route(recorder, message);
}

/* The rank waited for `index` until `end`, if it had not got that far already. */
static void add_wait(const SimulatedRank *self, int index, gint64 end)
{
    Timeline *timeline = self->simulation->recorder->timeline;
    TimelineMessage *message = timeline_message(timeline, index);
    /* Times are rounded separately, so a picosecond is no wait. */
    if (end <= timeline_rank_end(timeline, self->rank) + 1)
        return;
    message->arrived = MIN(message->arrived, end);
    timeline_add_span(timeline, self->rank, SPAN_WAIT, end, message->bytes, index);
}

void recorder_after_send(const Operation *send, gboolean blocked)
{
    const SimulatedRank *self = send->owner;
    int index = send->message;
    Recorder *recorder = self->simulation->recorder;
    if (index == TIMELINE_NONE)
        return;
    TimelineMessage *message = timeline_message(recorder->timeline, index);
    if (blocked && message->rendezvous && message->bytes >= sg_cfg_get_int(EAGER_LIMIT_KEY)) {
        add_wait(self, index, now(self));
        return;
    }
    message->sent = now(self);
    timeline_add_span(recorder->timeline, self->rank, SPAN_SEND, now(self), message->bytes, index);
}

static void complete_receive(const Operation *receive)
{
    const SimulatedRank *self = receive->owner;
    Recorder *recorder = self->simulation->recorder;
    int index = receive->message;
    TimelineMessage *message = timeline_message(recorder->timeline, index);
    message->expected = recorder_picoseconds(receive->posted_at - self->simulation->start);
    gint64 available = now(self);
    if (message->bytes < sg_cfg_get_int(EAGER_LIMIT_KEY))
        available -=
            recorder_picoseconds(factors_overhead(machine_setting("smpi/or"), message->bytes));
    add_wait(self, index, available);
    if (message->arrived == G_MAXINT64) {
        gint64 departure = MAX(message->sent, message->rendezvous ? message->expected : 0);
        message->arrived = MIN(available, departure + message->latency + message->transfer);
    }
    timeline_add_span(recorder->timeline, self->rank, SPAN_RECEIVE, now(self), message->bytes,
                      index);
}

void recorder_complete(const Operation *operation)
{
    if (operation->message == TIMELINE_NONE)
        return;
    if (operation->kind == OPERATION_RECEIVE)
        complete_receive(operation);
    else
        add_wait(operation->owner, operation->message, now(operation->owner));
}

GArray *recorder_busiest_links(const Recorder *recorder, double seconds)
{
    return link_loads_busiest(recorder->loads, seconds);
}
