#include "sim/engines/symbolic/watch.h"

#include "sim/engines/instrument/watcher.h"
#include "sim/engines/symbolic/local.h"

static const void *top_of_stack;

void watch_set_stack_top(const void *top)
{
    top_of_stack = top;
}

static const void *stack_top(void)
{
    return runtime_rank() >= 0 ? top_of_stack : NULL;
}

static void *allocate(size_t alignment G_GNUC_UNUSED, size_t bytes, const void *site)
{
    return local_allocate(bytes, ALLOCATE_PLAIN, site);
}

static void give_up(const char *how)
{
    runtime_stop(RUN_CRASH, "%s", how);
}

void watch_start(void)
{
    static const Watcher watcher = {stack_top, local_load,        local_store, local_fill,
                                    allocate,  local_leave_frame, give_up};
    watcher_start(&watcher);
}
