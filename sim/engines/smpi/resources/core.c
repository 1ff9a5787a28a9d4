#include "sim/engines/smpi/resources/core.h"

#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/exec.h>

#include "sim/engines/smpi/resources/s4u.h"

typedef struct {
    Core *core;
    gint64 bytes;
    double rate;
    Task done;
    void *data;
} CoreJob;

Memory memory_new(double bandwidth, CacheShare cache, int ranks)
{
    static int made;
    g_autofree char *name = g_strdup_printf("collsim memory %d", made++);
    gboolean is_shared = ranks > 1 && isfinite(bandwidth) && cache.traffic > 0;
    return (Memory){is_shared ? s4u_add_host(name, bandwidth) : NULL, bandwidth, cache};
}

double core_least_seconds(const Core *core, gint64 bytes, double rate)
{
    return (double)bytes / rate * core->memory->cache.time;
}

static void work(const Core *core, gint64 bytes, double rate)
{
    double seconds = core_least_seconds(core, bytes, rate);
    double traffic = (double)bytes * core->memory->cache.traffic;
    if (!core->memory->host || seconds == 0) {
        sg_actor_sleep_for(fmax(seconds, traffic / core->memory->bandwidth));
        return;
    }
    sg_exec_t exec = sg_actor_exec_init(traffic);
    sg_exec_set_host(exec, core->memory->host);
    sg_exec_set_bound(exec, traffic / seconds);
    sg_exec_start(exec);
    sg_exec_wait(exec);
}

static void run_job(void *data)
{
    g_autofree CoreJob *job = data;
    work(job->core, job->bytes, job->rate);
    job->done(job->data);
}

void core_submit(Core *core, gint64 bytes, double rate, Task done, void *data)
{
    CoreJob job = {core, bytes, rate, done, data};
    task_queue_push(&core->queue, run_job, g_memdup2(&job, sizeof job));
}

static void wake(void *data)
{
    Core *core = data;
    core->owner_waits = FALSE;
    signal_raise(&core->done);
}

void core_run(Core *core, gint64 bytes, double rate)
{
    if (core->is_alone) {
        work(core, bytes, rate);
        return;
    }
    core->owner_waits = TRUE;
    core_submit(core, bytes, rate, wake, core);
    while (core->owner_waits)
        signal_await(&core->done, 0);
}
