/* Waiting for anything but the plain completion of requests: a rank listens for news, and meanwhile
 * runs its tasks.
 *
 * A task is what MPI does in the background, such as a nonblocking collective. It runs on the
 * rank's own processor, whenever that is in a call that waits or tests. */
#pragma once

#include "sim/engines/runtime/require.h"

struct Task {
    Task *next;
    Fiber fiber;
    void (*run)(void *data);
    void *data;
    bool is_done, suspends_rank;
};

void progress_begin(void);

/* Call it in a loop until what is awaited has happened. Whatever that is must notify the rank. */
void progress_wait(const char *call);

/* Whether the request is complete. If not, its completion will be news. */
static inline gboolean request_watch(Request *request)
{
    request->state |= REQUEST_WATCHED;
    return (request->state & REQUEST_COMPLETE) != 0;
}

void progress_note_completion(Request *request);

static inline void before_choice(void)
{
    if (runtime.observer.before_choice)
        runtime.observer.before_choice();
}

/* Returns `has_happened(data)`. A rank that keeps asking in vain is suspended until there is news.
 * `subject` tells this poll from others at the same site. */
gboolean progress_poll(MpiCall call, guint64 subject, gboolean (*has_happened)(void *data),
                       void *data);

/* Nothing else can happen: lets suspended pollers go on, since their loops may have an end. FALSE
 * if there are none, or they seem to have none. */
gboolean progress_wake_pollers(void);

/* Runs it until it has to wait. */
Task *task_start(void (*run)(void *data), void *data);
void tasks_advance(void);

/* runtime_suspend() in a task. */
void task_suspend_rank(void);

/* The rank's function has returned. */
void tasks_conclude(void);
