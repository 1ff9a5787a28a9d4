/* The scheduler of ranks. */
#include <execinfo.h>
#include <setjmp.h>

#include "sim/engines/common/module.h"
#include "sim/engines/runtime/communicator.h"
#include "sim/engines/runtime/progress.h"
#include "sim/engines/runtime/rank_set.h"
#include "sim/engines/runtime/requests.h"

/* How far ahead in the ready queue to fetch a rank, and then its stack. */
enum { RANK_LOOKAHEAD = 6, STACK_LOOKAHEAD = 3 };

Runtime runtime = {.running = -1};

static struct {
    int *ready; /* a ring */
    guint mask, first, last;
    RankSet ready_set; /* in its place, for sweeps */
    int returned;
    sigjmp_buf way_out;
    gboolean stopping;
    void **wanted_frames; /* while a suspended rank is entered only for its backtrace */
    int n_wanted_frames;
} scheduler;

int runtime_rank(void)
{
    return runtime.running;
}

MPI_Comm runtime_call_comm(void)
{
    return runtime.call_comm;
}

const void *runtime_call_site(void)
{
    return module_user_site(runtime.running, runtime.call_site);
}

void runtime_resume(int rank)
{
    if (runtime.observer.sweeps)
        rank_set_add(&scheduler.ready_set, rank);
    else
        scheduler.ready[scheduler.last++ & scheduler.mask] = rank;
}

void runtime_suspend(void)
{
    if (G_UNLIKELY(runtime.task)) {
        task_suspend_rank();
        return;
    }
    fiber_yield();
    while (G_UNLIKELY(scheduler.wanted_frames)) {
        scheduler.n_wanted_frames = backtrace(scheduler.wanted_frames, RUN_MAX_FRAMES);
        fiber_yield();
    }
}

void runtime_complete(Request *request)
{
    request->state |= REQUEST_COMPLETE;
    if (!(request->state & (REQUEST_AWAITED | REQUEST_WATCHED)))
        return;
    if (G_UNLIKELY(request->state & REQUEST_WATCHED))
        progress_note_completion(request);
    if (request->state & REQUEST_AWAITED && --runtime.ranks[request->owner].pending == 0)
        runtime_resume(request->owner);
}

G_NORETURN static void leave(RunEnd end, const char *what)
{
    RunOutcome *outcome = runtime.outcome;
    /* A second call means that the backtrace of a smashed stack crashed too. */
    if (!scheduler.stopping) {
        scheduler.stopping = TRUE;
        outcome->end = end;
        outcome->rank = runtime.running;
        if (runtime.running < 0) {
            g_strlcpy(outcome->message, what, RUN_MESSAGE_SIZE);
        } else {
            g_snprintf(outcome->message, RUN_MESSAGE_SIZE, "rank %d %s", runtime.running, what);
            outcome->n_frames = backtrace(outcome->frames, RUN_MAX_FRAMES);
        }
    }
    if (runtime.running >= 0)
        fiber_begin_escape();
    siglongjmp(scheduler.way_out, 1);
}

void runtime_stop(RunEnd end, const char *format, ...)
{
    char what[RUN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    leave(end, what);
}

void collsim_crash(const char *what)
{
    leave(RUN_CRASH, what);
}

void runtime_stop_on_signal(RunEnd end, int signal, const void *address, const char *what)
{
    if (!scheduler.stopping) {
        runtime.outcome->signal = signal;
        runtime.outcome->address = address;
    }
    if (runtime.running < 0)
        runtime_stop(end, "the engine %s; the algorithm may have overwritten its memory", what);
    leave(end, what);
}

static void run_rank(void)
{
    runtime.observer.run_rank(runtime.running);
    if (G_UNLIKELY(runtime.ranks[runtime.running].extras)) {
        tasks_conclude();
        communicators_conclude();
    }
    runtime.ranks[runtime.running].returned = TRUE;
    scheduler.returned++;
}

ALWAYS_INLINE void enter(int rank)
{
    runtime.turns++;
    fiber_load(&runtime.ranks[rank].fiber);
    if (G_UNLIKELY(module_swaps))
        module_swap_in(rank);
    runtime.running = rank;
    fiber_enter(&runtime.ranks[rank].fiber);
    runtime.running = -1;
}

static int ready_rank(guint position)
{
    return scheduler.ready[(scheduler.first + position) & scheduler.mask];
}

static void prefetch_stack_and_requests(int rank)
{
    fiber_prefetch(&runtime.ranks[rank].fiber);
    requests_prefetch(rank);
}

static void run_ready_ranks(void)
{
    while (scheduler.first != scheduler.last) {
        guint waiting = scheduler.last - scheduler.first;
        if (waiting > RANK_LOOKAHEAD)
            __builtin_prefetch(&runtime.ranks[ready_rank(RANK_LOOKAHEAD)]);
        if (waiting > STACK_LOOKAHEAD)
            prefetch_stack_and_requests(ready_rank(STACK_LOOKAHEAD));
        enter(scheduler.ready[scheduler.first++ & scheduler.mask]);
    }
}

static void sweep_ready_ranks(void)
{
    for (int rank = -1; (rank = rank_set_next(&scheduler.ready_set, rank)) >= 0;) {
        rank_set_remove(&scheduler.ready_set, rank);
        if (rank + STACK_LOOKAHEAD < runtime.n_ranks)
            prefetch_stack_and_requests(rank + STACK_LOOKAHEAD);
        enter(rank);
    }
}

static void run_all_ranks(int ranks)
{
    size_t bytes = sizeof(Rank) * ranks;
    runtime.ranks = memset(arena_take(&runtime.arena, bytes), 0, bytes);
    runtime.n_ranks = ranks;
    scheduler.mask = (1u << g_bit_storage(ranks)) - 1;
    scheduler.ready = arena_take(&runtime.arena, sizeof(int) * (scheduler.mask + 1));
    requests_begin(ranks);
    rank_set_init(&scheduler.ready_set, ranks, &runtime.arena);
    for (int rank = 0; rank < ranks; rank++)
        runtime_resume(rank);

    do {
        if (runtime.observer.sweeps)
            sweep_ready_ranks();
        else
            run_ready_ranks();
    } while ((runtime.observer.advance && runtime.observer.advance()) || progress_wake_pollers());
}

static void forget_request(Request *request, void *data G_GNUC_UNUSED)
{
    if (request->holds_memory)
        runtime.observer.forget(request);
}

void runtime_run(const Observer *observer, int ranks, RunOutcome *outcome)
{
    *outcome = (RunOutcome){.end = RUN_FINISHED, .rank = -1};
    runtime.observer = *observer;
    runtime.observer.request_size =
        (observer->request_size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    runtime.n_ranks = 0;
    runtime.free_requests = NULL;
    runtime.spare_collectives = NULL;
    runtime.posts = runtime.turns = 0;
    scheduler.first = scheduler.last = 0;
    scheduler.returned = 0;
    scheduler.stopping = FALSE;
    runtime.outcome = outcome;
    fibers_reset(run_rank);
    module_begin_run(ranks);
    progress_begin();
    communicators_begin(ranks);

    if (sigsetjmp(scheduler.way_out, FALSE) == 0) {
        guard_begin(observer->patience);
        run_all_ranks(ranks);
    } else if (runtime.running >= 0) {
        fiber_end_escape();
        runtime.running = -1;
        runtime.task = NULL;
    }
    guard_end();

    if (outcome->end == RUN_FINISHED && scheduler.returned < ranks)
        deadlock_describe(outcome);
    if (outcome->end == RUN_FINISHED && observer->forbids_leftovers)
        leftovers_find(outcome);
    if (observer->conclude)
        observer->conclude(outcome);
    if (observer->forget)
        runtime_foreach_request(forget_request, NULL);
    runtime.observer = (Observer){0}; /* datatypes are also made between runs */
    fibers_reset(NULL);
    arena_reset(&runtime.arena);
    arena_reset(&runtime.request_arena);
    arena_reset(&runtime.handle_arena);
}

gboolean runtime_on_stack(const void *address)
{
    return fiber_stack_holds(address);
}

gboolean runtime_rank_returned(int rank)
{
    return rank < runtime.n_ranks && runtime.ranks[rank].returned;
}

int runtime_backtrace(int rank, void *frames[RUN_MAX_FRAMES])
{
    if (rank == runtime.running)
        return backtrace(frames, RUN_MAX_FRAMES);
    if (rank >= runtime.n_ranks || !runtime.ranks[rank].fiber.context)
        return 0;
    scheduler.wanted_frames = frames;
    enter(rank);
    scheduler.wanted_frames = NULL;
    return scheduler.n_wanted_frames;
}
