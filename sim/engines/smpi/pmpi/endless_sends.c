#include "sim/engines/smpi/pmpi/endless_sends.h"

enum { SPARE_SENDS = 100000, SENDS_PER_PEER = 64, LEAST_SEGMENT = 256, MOST_UNWANTED = 1000 };

/* As if the rank sent its whole buffer to every other, in tiny segments. */
static gint64 most_sends(const Simulation *simulation)
{
    gint64 segments = MIN(simulation->payload->largest_buffer / LEAST_SEGMENT, G_MAXINT);
    return SPARE_SENDS + simulation->ranks * (SENDS_PER_PEER + segments);
}

void endless_sends_count(const Operation *send)
{
    SimulatedRank *self = send->owner;
    const Simulation *simulation = self->simulation;
    if (!simulation->payload || !simulation->payload->loaded)
        return;
    /* SimGrid's time grows with the square of such messages, and the first is a failure already. */
    gboolean is_unwanted = send->peer != MPI_PROC_NULL && simulation->of_rank[send->peer].finished;
    if (is_unwanted && ++self->unwanted_sends > MOST_UNWANTED)
        simulation_stop_endless(
            self, g_strdup_printf("it keeps sending to rank %d, which has returned", send->peer));
    if (++self->sends > most_sends(simulation))
        simulation_stop_endless(self, g_strdup_printf("it has started %" G_GINT64_FORMAT
                                                      " sends; --engine flow allows more",
                                                      most_sends(simulation)));
}
