#include "sim/engines/timed/cores.h"

#include "sim/engines/runtime/arena.h"
#include "sim/engines/timed/finish_queue.h"
#include "sim/engines/timed/protocol.h"

/* Stands for work that costs a core nothing, in bytes a tick. */
#define FASTEST_CORE 1e9

typedef struct CoreJob CoreJob;
struct CoreJob {
    CoreJob *next;
    TimedRequest *send; /* NULL for the rank's own work */
    double bytes, limit;
    int rank;
    gboolean crosses; /* the link between sockets, where that has a limit */
};

typedef struct {
    CoreJob *running, *last;
} Core;

/* The jobs of one kind, which a core could do at `limit`. */
typedef struct {
    double limit;
    gboolean crosses;
    double cap; /* the limit, or less if the link between sockets is full */
    FinishQueue jobs;
} JobClass;

typedef struct {
    double bandwidth;
    JobClass *classes; /* by rising cap */
    int n_classes, n_jobs;
    Ticks updated, alarm; /* the earliest that is scheduled, while there are jobs */
} Memory;

static struct {
    Core *by_rank;
    Memory *by_node;
    double crossing_bandwidth; /* bytes a tick */
    Arena arena;
    CoreJob *spare_jobs;
} cores;

static void serve(Memory *memory)
{
    for (int i = 0; i < memory->n_classes && memory->updated < events.now; i++)
        finish_queue_serve(&memory->classes[i].jobs, events.now - memory->updated);
    memory->updated = events.now;
}

/* The jobs that cross between sockets are all of one class, and share that link equally. */
static void order_by_cap(Memory *memory)
{
    JobClass *classes = memory->classes;
    for (int i = 0; i < memory->n_classes; i++) {
        classes[i].cap =
            classes[i].crosses && classes[i].jobs.length > 0
                ? MIN(classes[i].limit, cores.crossing_bandwidth / classes[i].jobs.length)
                : classes[i].limit;
        for (int j = i; j > 0 && classes[j].cap < classes[j - 1].cap; j--) {
            JobClass slower = classes[j];
            classes[j] = classes[j - 1];
            classes[j - 1] = slower;
        }
    }
}

/* An alarm that has become too early stays: it will find nothing finished and set the next. */
static void share_out(Memory *memory, gboolean has_alarm)
{
    double spare = memory->bandwidth;
    int others = memory->n_jobs;
    Ticks wait = TICKS_LIMIT;
    order_by_cap(memory);
    for (int i = 0; others > 0; i++) {
        FinishQueue *jobs = &memory->classes[i].jobs;
        if (jobs->length == 0)
            continue;
        jobs->rate = MIN(memory->classes[i].cap, spare / others);
        spare -= jobs->rate * jobs->length;
        others -= jobs->length;
        Ticks own_wait = finish_queue_wait(jobs);
        wait = MIN(wait, own_wait);
    }
    if (memory->n_jobs > 0 && (!has_alarm || events.now + wait < memory->alarm)) {
        memory->alarm = events.now + wait;
        events_schedule(memory->alarm, EVENT_MEMORY, memory);
    }
}

static JobClass *class_for(Memory *memory, const CoreJob *job)
{
    for (JobClass *each = memory->classes; each < memory->classes + memory->n_classes; each++)
        if (each->limit == job->limit && each->crosses == job->crosses)
            return each;
    memory->classes = g_renew(JobClass, memory->classes, memory->n_classes + 1);
    memory->classes[memory->n_classes] = (JobClass){.limit = job->limit, .crosses = job->crosses};
    return &memory->classes[memory->n_classes++];
}

static void start(Memory *memory, CoreJob *job)
{
    finish_queue_add(&class_for(memory, job)->jobs, job->bytes, job);
    memory->n_jobs++;
}

static void on_job_due(void *subject)
{
    CoreJob *job = subject;
    Core *core = &cores.by_rank[job->rank];
    if (core->running) {
        core->last = core->last->next = job;
        return;
    }
    core->running = core->last = job;
    Memory *memory = &cores.by_node[hosts.map->node_of[job->rank]];
    serve(memory);
    start(memory, job);
    share_out(memory, memory->n_jobs > 1);
}

static void finish(Memory *memory, CoreJob *job)
{
    memory->n_jobs--;
    if (job->send)
        protocol_arrive(job->send, events.now);
    else
        runtime_resume(job->rank);
    cores.by_rank[job->rank].running = job->next;
    if (job->next)
        start(memory, job->next);
    job->next = cores.spare_jobs;
    cores.spare_jobs = job;
}

static void on_memory_alarm(void *subject)
{
    Memory *memory = subject;
    if (memory->alarm != events.now)
        return;
    serve(memory);
    for (int i = 0; i < memory->n_classes; i++)
        for (CoreJob *job; (job = finish_queue_take(&memory->classes[i].jobs));)
            finish(memory, job);
    share_out(memory, FALSE);
}

static void submit(int rank, TimedRequest *send, Ticks time, gint64 bytes, double per_byte,
                   gboolean crosses)
{
    CoreJob *job = cores.spare_jobs ? cores.spare_jobs : arena_take(&cores.arena, sizeof *job);
    cores.spare_jobs = cores.spare_jobs ? job->next : NULL;
    double limit = 1 / MAX(per_byte * TICKS_PER_SECOND, 1 / FASTEST_CORE);
    *job = (CoreJob){
        .send = send, .bytes = (double)bytes, .limit = limit, .rank = rank, .crosses = crosses};
    events_schedule(time, EVENT_CORE, job);
}

Ticks cores_work(Ticks time, gint64 bytes, double per_byte)
{
    submit(runtime_rank(), NULL, time, bytes, per_byte, FALSE);
    runtime_suspend();
    return events.now;
}

void cores_copy_message(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    if (cost->bytes == 0)
        protocol_arrive(send, time);
    else
        submit(send->request.peer, send, time, cost->bytes, cost->per_byte,
               cost->crosses_sockets && isfinite(cores.crossing_bandwidth));
}

void cores_open(int ranks)
{
    cores.crossing_bandwidth =
        node_get(&message_costs.node, NODE_CROSS_SOCKET_BANDWIDTH, INFINITY) / TICKS_PER_SECOND;
    cores.by_rank = g_new0(Core, ranks);
    cores.by_node = g_new0(Memory, hosts.map->nodes);
    for (int node = 0; node < hosts.map->nodes; node++)
        cores.by_node[node].bandwidth = hosts.by_node[node].memory_bandwidth;
    events.handlers[EVENT_CORE] = on_job_due;
    events.handlers[EVENT_MEMORY] = on_memory_alarm;
}

void cores_close(void)
{
    for (int node = 0; cores.by_node && node < hosts.map->nodes; node++) {
        for (int i = 0; i < cores.by_node[node].n_classes; i++)
            finish_queue_clear(&cores.by_node[node].classes[i].jobs);
        g_free(cores.by_node[node].classes);
    }
    g_clear_pointer(&cores.by_node, g_free);
    g_clear_pointer(&cores.by_rank, g_free);
    arena_reset(&cores.arena);
    cores.spare_jobs = NULL;
}
