/* collsim-smpi: the worker that holds SimGrid. collsim starts it; users never do. */
#include <xbt/config.h>

#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/settings.h"
#include "sim/engines/smpi/jobs.h"
#include "sim/engines/smpi/pmpi/exchange.h"
#include "sim/engines/smpi/pmpi/send_queue.h"
#include "sim/findings/trial.h"
#include "sim/worker/serve.h"

static const JobKind jobs[] = {
    {&check_job, smpi_check_job, FALSE},
    {&time_job, smpi_time_job, FALSE},
    {&fit_job, smpi_fit_job, TRUE},
    {&hosts_job, machine_hosts_job, FALSE},
    /* SimGrid aborts on a missing route. */
    {&routes_job, machine_routes_job, TRUE},
    {&floor_job, machine_floor_job, TRUE},
    {0},
};

static gboolean prepare(const Setup *setup, SetupReply *reply, GError **error)
{
    gboolean ready = machine_prepare(setup, SMPI_init, reply, error);
    if (effects_enabled()->serial_exchange)
        exchange_enable(effects_enabled()->serial_exchange);
    if (effects_enabled()->send_queue)
        send_queue_enable(sg_cfg_get_int(EAGER_LIMIT_KEY));
    return ready;
}

int main(void)
{
    return worker_serve(prepare, jobs);
}
