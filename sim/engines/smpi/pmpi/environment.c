/* MPI's calls about the environment, where SMPI's own would mislead. */
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <stdlib.h>

#include "sim/engines/smpi/pmpi/recorder.h"

enum { ENDLESS_SECONDS = 1000000 };

double MPI_Wtime(void)
{
    SimulatedRank *self = simulation_self();
    if (!self)
        return PMPI_Wtime();
    double step = clock_spin_step(&self->clock, simgrid_get_clock());
    if (self->clock.spun > ENDLESS_SECONDS)
        simulation_stop_endless(self, "it has read MPI_Wtime for a million simulated seconds");
    if (step > 0) {
        sg_actor_sleep_for(step);
        recorder_work(self, SPAN_WAIT, 0);
    }
    return self->clock.last = PMPI_Wtime();
}

/* SMPI's only ends the calling rank, which would pass for a deadlock. */
int MPI_Abort(MPI_Comm comm G_GNUC_UNUSED, int code G_GNUC_UNUSED)
{
    abort();
}
