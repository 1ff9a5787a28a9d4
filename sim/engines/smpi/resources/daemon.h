/* SimGrid lets only an actor start an activity, and a rank may be busy elsewhere when one falls
 * due. So daemons, actors that end with the last rank, do it in the ranks' stead. */
#pragma once

#include <glib.h>
#include <simgrid/forward.h>

typedef void (*Task)(void *data);

/* What one actor waits at. Start with all zeros. */
typedef struct {
    sg_sem_t semaphore;
    gboolean is_awaited;
} Signal;

/* Returns after signal_raise() or, if they are positive, after `seconds`; it may return sooner. */
void signal_await(Signal *signal, double seconds);

/* Does nothing unless the actor is waiting. */
void signal_raise(Signal *signal);

void daemon_start(sg_host_t host, Task body, void *data);

/* A daemon that runs tasks one after another, in the order of their coming. Start with only the
 * host set; the first task makes the actor. */
typedef struct {
    sg_host_t host;
    gboolean is_started;
    GQueue tasks;
    Signal has_tasks;
} TaskQueue;

void task_queue_push(TaskQueue *queue, Task task, void *data);

/* For what is not urgent: it runs when the daemon is next awake. */
void task_queue_defer(TaskQueue *queue, Task task, void *data);
