#include "sim/engines/smpi/pmpi/polling.h"

#include <simgrid/actor.h>
#include <simgrid/engine.h>

enum { UNDISTURBED_POLLS = 100000, LOCAL_POLLS_PER_STEP = 64, ENDLESS_SECONDS = 1000000 };

/* Each further poll adds this much to the pause, as a share of the time since the last progress. */
static const double pause_growth = 1e-7;
static const double least_idle_seconds = 1e-3;

static gint64 fruitless, local_polls;
static double last_progress;

void polling_note_progress(void)
{
    fruitless = local_polls = 0;
    last_progress = simgrid_get_clock();
}

void polling_step(SimulatedRank *self)
{
    if (++fruitless <= UNDISTURBED_POLLS)
        return;
    double idle = MAX(simgrid_get_clock() - last_progress, least_idle_seconds);
    if (idle > ENDLESS_SECONDS) {
        self->last_call = g_strconcat(self->last_call, " (an endless polling loop)", NULL);
        sg_actor_suspend(sg_actor_self());
    }
    sg_actor_sleep_for(idle * pause_growth * (double)(fruitless - UNDISTURBED_POLLS));
}

void polling_step_locally(SimulatedRank *self)
{
    if (++local_polls % LOCAL_POLLS_PER_STEP == 0)
        polling_step(self);
}
