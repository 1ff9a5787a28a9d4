/* collsim-smpi: the worker that holds SimGrid. collsim starts it; users never do. */
#include <xbt/config.h>

#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/settings.h"
#include "sim/engines/smpi/jobs.h"
#include "sim/engines/smpi/pmpi/exchange.h"
#include "sim/engines/smpi/pmpi/send_queue.h"
#include "sim/worker/serve.h"

static const JobKind jobs[] = {
    {"check", check_job}, {"time", time_job},   {"describe", describe_job},
    {"fit", fit_job},     {"floor", floor_job}, {NULL, NULL},
};

static JsonObject *prepare(const Setup *setup, GError **error)
{
    JsonObject *description = machine_prepare(setup, SMPI_init, error);
    if (effects_enabled()->serial_exchange)
        exchange_enable(effects_enabled()->serial_exchange);
    if (effects_enabled()->send_queue)
        send_queue_enable(sg_cfg_get_int(EAGER_LIMIT_KEY));
    return description;
}

int main(void)
{
    return worker_serve(prepare, jobs);
}
