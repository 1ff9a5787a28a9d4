#include "sim/engines/smpi/pmpi/polling.h"

#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <xbt/config.h>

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

void polling_pause(SimulatedRank *self, PollKind kind)
{
    polling_step(self);
    double seconds = sg_cfg_get_double(kind == POLL_TEST ? "smpi/test" : "smpi/iprobe");
    sg_actor_sleep_for(seconds * (double)(self->failed_polls + 1));
}

gboolean polling_count(SimulatedRank *self, gboolean succeeded)
{
    gboolean grows = !succeeded && sg_cfg_get_boolean("smpi/grow-injected-times");
    self->failed_polls = grows ? self->failed_polls + 1 : 0;
    return succeeded;
}
