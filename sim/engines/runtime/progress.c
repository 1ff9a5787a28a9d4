#include "sim/engines/runtime/progress.h"

enum {
    FREE_POLLS = 256,          /* in a row, before a rank counts as waiting */
    FEW_POLLS = 4,             /* the same without a clock, while other ranks can go on */
    MOST_IDLE_POLLS = 1 << 20, /* of all ranks, while nothing else can happen */
    LEAST_IDLE_ROUNDS = 4,
    MOST_BUSY_POLLS = 1 << 24 /* of all ranks, between two messages */
};

static struct {
    int pollers; /* suspended ones */
    /* Since the last post: */
    guint64 posts, failed_polls, idle_polls, idle_rounds;
} progress;

void progress_begin(void)
{
    memset(&progress, 0, sizeof progress);
}

void runtime_notify(int rank)
{
    RankExtras *extras = rank_extras(rank);
    extras->has_news = TRUE;
    if (!runtime.ranks[rank].listens)
        return;
    runtime.ranks[rank].listens = FALSE;
    progress.pollers -= extras->is_polling;
    extras->is_polling = FALSE;
    runtime_resume(rank);
}

void progress_note_completion(Request *request)
{
    if (request->is_buffered)
        rank_extras(request->owner)->attached.used -= request_bytes(request) + MPI_BSEND_OVERHEAD;
    runtime_notify(request->owner);
}

static void listen_for_news(const char *call)
{
    own_extras()->waits_in = call;
    runtime.ranks[runtime.running].listens = TRUE;
    runtime_suspend();
}

static void run_task(void)
{
    Task *task = runtime.task;
    task->run(task->data);
    task->is_done = TRUE;
}

static void enter_task(Task *task)
{
    do {
        if (task->suspends_rank)
            runtime_suspend();
        task->suspends_rank = FALSE;
        runtime.task = task;
        inner_fiber_enter(&task->fiber, run_task);
        runtime.task = NULL;
    } while (task->suspends_rank);
}

void task_suspend_rank(void)
{
    runtime.task->suspends_rank = TRUE;
    inner_fiber_yield();
}

void tasks_advance(void)
{
    Rank *rank = &runtime.ranks[runtime.running];
    while (rank->has_tasks && rank->extras->has_news && !runtime.task) {
        rank->extras->has_news = FALSE;
        for (Task **link = &rank->extras->tasks; *link;) {
            enter_task(*link);
            if ((*link)->is_done)
                *link = (*link)->next;
            else
                link = &(*link)->next;
        }
        rank->has_tasks = rank->extras->tasks != NULL;
    }
}

Task *task_start(void (*run)(void *data), void *data)
{
    before_choice();
    Task **link = &own_extras()->tasks;
    while (*link)
        link = &(*link)->next;
    Task *task = *link = runtime_keep(&(Task){.run = run, .data = data}, sizeof *task);
    runtime.ranks[runtime.running].has_tasks = TRUE;
    own_extras()->has_news = TRUE;
    tasks_advance();
    return task;
}

void tasks_conclude(void)
{
    if (own_extras()->open_collectives > 0)
        runtime_stop(RUN_LEFTOVER, "returned without waiting for a nonblocking collective");
    tasks_advance();
}

void progress_wait(const char *call)
{
    const Rank *rank = &runtime.ranks[runtime.running];
    if (runtime.task)
        inner_fiber_yield();
    else if (rank->has_tasks && rank->extras->has_news)
        tasks_advance();
    else
        listen_for_news(call);
}

static void forget_polls_after_a_post(void)
{
    if (progress.posts != runtime.posts)
        progress.failed_polls = progress.idle_polls = progress.idle_rounds = 0;
    progress.posts = runtime.posts;
}

/* Whether the rank goes round and round. Without a clock it does no harm to suspend one that also
 * works; with one, that would delay the work. */
static gboolean is_idle(guint64 poll)
{
    PollStreak *streak = &own_extras()->streak;
    if (runtime.observer.prolongs_polling && runtime.observer.prolongs_polling())
        return FALSE;
    if (runtime.observer.pass_time) {
        double time = runtime.observer.pass_time(0);
        if (time != streak->time || runtime.posts != streak->posts)
            *streak = (PollStreak){.posts = runtime.posts, .time = time};
    }
    guint free_polls = runtime.observer.pass_time || progress.idle_rounds ? FREE_POLLS : FEW_POLLS;
    if (streak->count > free_polls && poll == streak->marked_poll) {
        streak->count = 0;
        return TRUE;
    }
    /* Marks that lie ever further apart find a loop of any length. */
    if ((streak->count & (streak->count - 1)) == 0)
        streak->marked_poll = poll;
    streak->count++;
    return FALSE;
}

gboolean progress_poll(MpiCall call, guint64 subject, gboolean (*has_happened)(void *data),
                       void *data)
{
    before_choice();
    tasks_advance();
    if (has_happened(data))
        return TRUE;
    forget_polls_after_a_post();
    if (++progress.failed_polls > MOST_BUSY_POLLS + (guint64)runtime.n_ranks * FREE_POLLS * 16)
        runtime_stop(RUN_ENDLESS, "seems to poll forever with %s", call.name);
    if (!is_idle(subject * 0x9e3779b97f4a7c15 + (guintptr)call.site))
        return FALSE;
    own_extras()->is_polling = TRUE;
    progress.pollers++;
    listen_for_news(call.name);
    tasks_advance();
    if (has_happened(data))
        return TRUE;
    before_choice();
    return FALSE;
}

gboolean progress_wake_pollers(void)
{
    forget_polls_after_a_post();
    progress.idle_polls += (guint64)progress.pollers * FREE_POLLS;
    if (progress.pollers == 0 ||
        (++progress.idle_rounds > LEAST_IDLE_ROUNDS && progress.idle_polls > MOST_IDLE_POLLS))
        return FALSE;
    for (int rank = 0; progress.pollers > 0; rank++)
        if (runtime.ranks[rank].extras && runtime.ranks[rank].extras->is_polling)
            runtime_notify(rank);
    return TRUE;
}
