#include "sim/engines/smpi/resources/daemon.h"

#include <simgrid/actor.h>
#include <simgrid/semaphore.h>

enum { STACK_KIB = 32 };

typedef struct {
    Task task;
    void *data;
} Closure;

/* From an actor to its Closure. An actor's own data would mark it as a rank. */
static GHashTable *starting;

void signal_await(Signal *signal, double seconds)
{
    /* Other actors run during this call, so what is awaited may have happened. */
    if (!signal->semaphore) {
        signal->semaphore = sg_sem_init(0);
        return;
    }
    signal->is_awaited = TRUE;
    sg_sem_acquire_timeout(signal->semaphore, seconds > 0 ? seconds : -1);
    signal->is_awaited = FALSE;
}

void signal_raise(Signal *signal)
{
    if (!signal->is_awaited)
        return;
    signal->is_awaited = FALSE;
    sg_sem_release(signal->semaphore);
}

static Closure *closure_new(Task task, void *data)
{
    return g_memdup2(&(Closure){task, data}, sizeof(Closure));
}

static void closure_run(Closure *closure)
{
    Closure copy = *closure;
    g_free(closure);
    copy.task(copy.data);
}

static void run_daemon(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv)
{
    gpointer body;
    g_hash_table_steal_extended(starting, sg_actor_self(), NULL, &body);
    sg_actor_daemonize(sg_actor_self());
    closure_run(body);
}

void daemon_start(sg_host_t host, Task body, void *data)
{
    if (!starting)
        starting = g_hash_table_new(NULL, NULL);
    sg_actor_t actor = sg_actor_init("collsim daemon", host);
    g_hash_table_insert(starting, actor, closure_new(body, data));
    sg_actor_set_stacksize(actor, STACK_KIB);
    sg_actor_start_(actor, run_daemon, 0, NULL);
}

static void serve(void *data)
{
    TaskQueue *queue = data;
    for (;;) {
        while (!g_queue_is_empty(&queue->tasks))
            closure_run(g_queue_pop_head(&queue->tasks));
        signal_await(&queue->has_tasks, 0);
    }
}

void task_queue_defer(TaskQueue *queue, Task task, void *data)
{
    g_queue_push_tail(&queue->tasks, closure_new(task, data));
}

void task_queue_push(TaskQueue *queue, Task task, void *data)
{
    task_queue_defer(queue, task, data);
    if (queue->is_started) {
        signal_raise(&queue->has_tasks);
        return;
    }
    queue->is_started = TRUE;
    daemon_start(queue->host, serve, queue);
}
