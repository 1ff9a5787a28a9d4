#include "sim/engines/smpi/pmpi/send_queue.h"

#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>

#include "models/platform/platform.h"

static gint64 queued_below;

void send_queue_enable(gint64 eager_limit)
{
    queued_below = eager_limit;
}

static gboolean queues(const SimulatedRank *self, int peer, gint64 bytes)
{
    return bytes < queued_below && peer >= 0 && self->simulation->of_rank[peer].host != self->host;
}

void send_queue_enter(SimulatedRank *self, int peer, gint64 bytes)
{
    if (!queues(self, peer, bytes))
        return;
    /* SMPI spends the send overhead first, which may overlap the message before. */
    double rest = self->queue.free_at - self->queue.overhead - simgrid_get_clock();
    if (rest > 0)
        sg_actor_sleep_for(rest);
    self->queue.entered_at = simgrid_get_clock();
}

void send_queue_leave(SimulatedRank *self, int peer, gint64 bytes)
{
    if (!queues(self, peer, bytes))
        return;
    double now = simgrid_get_clock();
    double bandwidth =
        sg_host_get_route_bandwidth(self->host, self->simulation->of_rank[peer].host);
    self->queue.overhead = now - self->queue.entered_at;
    if (bandwidth > 0)
        self->queue.free_at =
            MAX(self->queue.free_at, now) + (double)(bytes + SMPI_ENVELOPE_BYTES) / bandwidth;
}
