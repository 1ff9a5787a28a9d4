#include "sim/cli/runtime_worker.h"

#include "sim/engines/loggp/job.h"
#include "sim/engines/symbolic/job.h"
#include "sim/worker/serve.h"

static const JobKind jobs[] = {
    {"check", symbolic_check_job},
    {"time", loggp_time_job},
    {NULL, NULL},
};

static JsonObject *prepare(const Setup *setup, GError **error)
{
    if (setup->engine == ENGINE_LOGGP)
        return loggp_prepare(setup, error);
    JsonObject *description = json_object_new();
    json_object_set_object_member(description, "settings", json_object_new());
    json_object_set_array_member(description, "notes", json_array_new());
    return description;
}

int runtime_worker_main(void)
{
    return worker_serve(prepare, jobs);
}
