/* What the runtime's own files share. */
#pragma once

#include "sim/engines/common/clock_spin.h"
#include "sim/engines/runtime/fiber.h"
#include "sim/engines/runtime/queue.h"

typedef struct Attribute Attribute;
typedef struct Communicator Communicator;
typedef struct Meeting Meeting;
typedef struct Task Task;

/* The fruitless polls of a rank that does nothing else. */
typedef struct {
    guint count;
    guint64 marked_poll; /* one of them, to tell when they repeat */
    guint64 posts;
    double time;
} PollStreak;

/* What a rank has only if it uses more than messages on the call's communicator. */
typedef struct {
    Communicator *comms;
    Attribute *dropped; /* those without a delete function, whose values the owner may keep */
    int last_context;
    Meeting *meetings; /* of groups that start with this rank */
    Task *tasks;
    int open_collectives; /* nonblocking ones that no wait has returned */
    const char *waits_in; /* the call in which it listens */
    bool has_news, is_polling;
    PollStreak streak;
    struct {
        void *address;
        gint64 size, used;
    } attached;
    ClockSpin clock;
} RankExtras;

typedef struct {
    Fiber fiber;
    Queue posted, unexpected;
    RankExtras *extras; /* or NULL */
    int pending;        /* completions that its wait still needs */
    bool returned;
    bool listens; /* it is suspended until there is news */
    bool probes;  /* a message without a receive is news */
    bool has_tasks;
} __attribute__((aligned(64))) Rank;
G_STATIC_ASSERT(sizeof(Rank) == 64);

typedef struct {
    Observer observer;
    int n_ranks;
    int running;
    const void *call_site;
    Rank *ranks;
    MPI_Comm call_comm;
    Task *task;                      /* of the running rank, while that runs */
    Communicator *spare_collectives; /* see collective.c */
    RunOutcome *outcome;
    Arena arena, request_arena;
    Arena handle_arena;  /* datatypes, communicators and the like */
    char *home_requests; /* see requests.h */
    size_t home_bytes;
    Request *free_requests;
    guint64 posts;
    guint32 offers;       /* posts that have reached a queue, which an observer may delay */
    volatile guint turns; /* how often a rank was entered; the watchdog reads it */
} Runtime;

extern Runtime runtime;

#define NOTE_CALL_SITE() (runtime.call_site = __builtin_return_address(0))

static inline RankExtras *rank_extras(int rank)
{
    RankExtras **extras = &runtime.ranks[rank].extras;
    if (!*extras)
        *extras = memset(arena_take(&runtime.arena, sizeof **extras), 0, sizeof **extras);
    return *extras;
}

static inline RankExtras *own_extras(void)
{
    return rank_extras(runtime.running);
}

static inline int own_node(void)
{
    return runtime.observer.node_of ? runtime.observer.node_of[runtime.running] : runtime.running;
}

/* A copy that lasts for the run. */
static inline void *runtime_keep(const void *bytes, size_t size)
{
    void *kept = arena_take(&runtime.handle_arena, size);
    return size > 0 ? memcpy(kept, bytes, size) : kept;
}

static inline void runtime_account(const void *handle, const char *what, const void *site)
{
    if (runtime.observer.account && handle)
        runtime.observer.account(handle, what, site);
}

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
