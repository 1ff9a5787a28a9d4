#include "sim/cli/runtime_worker.h"

#include "sim/engines/loggp/job.h"
#include "sim/engines/symbolic/job.h"
#include "sim/findings/trial.h"
#include "sim/worker/jobs.h"

static const JobKind jobs[] = {
    {&check_job, symbolic_check_job, FALSE},
    {&time_job, loggp_time_job, FALSE},
    {0},
};

static gboolean prepare(const Setup *setup, SetupReply *reply, GError **error)
{
    return setup->engine == ENGINE_SYMBOLIC || loggp_prepare(setup, reply, error);
}

int runtime_worker_main(void)
{
    return worker_serve(prepare, jobs);
}
