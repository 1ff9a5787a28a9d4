/* What the runtime's own files share. */
#pragma once

#include "sim/engines/runtime/fiber.h"
#include "sim/engines/runtime/queue.h"
#include "sim/engines/runtime/require.h"

typedef struct {
    Fiber fiber;
    Queue posted, unexpected;
    int pending; /* completions that its wait still needs */
    gboolean returned;
} __attribute__((aligned(64))) Rank;

typedef struct {
    Observer observer;
    int n_ranks;
    int running;
    const void *call_site;
    Rank *ranks;
    Arena arena, request_arena;
    char *home_requests; /* see requests.h */
    size_t home_bytes;
    Request *free_requests;
    guint64 posts;
    guint32 offers;       /* posts that have reached a queue, which an observer may delay */
    volatile guint turns; /* how often a rank was entered; the watchdog reads it */
} Runtime;

extern Runtime runtime;

#define NOTE_CALL_SITE() (runtime.call_site = __builtin_return_address(0))

/* deadlock.c */

/* Says who waits for whom. */
void deadlock_describe(RunOutcome *outcome);

/* leftovers.c */

/* Once all ranks have returned: ends the run as RUN_LEFTOVER if a request is still there. */
void leftovers_find(RunOutcome *outcome);

/* guard.c */

/* Between these, a fatal signal or `patience` seconds without progress end the run. */
void guard_begin(int patience);
void guard_end(void);

/* runtime.c */

G_NORETURN void runtime_stop_on_signal(RunEnd end, int signal, const void *address,
                                       const char *what);
