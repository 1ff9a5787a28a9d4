/* What a checking engine hears of a user's code, beside its calls of MPI and of the allocator. */
#pragma once

#include <glib.h>

/* All but the first are called in a rank only. A `site` is a return address in the user's code. */
typedef struct {
    /* An address above all the running rank's frames, or NULL outside a rank. */
    const void *(*stack_top)(void);
    /* Of a load and then a store at one address with no call between, GCC reports only the load. */
    void (*load)(const void *address, size_t bytes, const void *site);
    void (*store)(const void *address, size_t bytes, const void *site);
    void (*fill)(void *to, int value, size_t bytes, const void *site);
    void *(*allocate)(size_t alignment, size_t bytes, const void *site);
    /* Optional. `function` is about to return. Unless it was inlined, `frame` is its own. */
    void (*leave)(const void *function, const void *frame, const void *site);
    /* `how` is "called abort()" or the like. Does not return. */
    void (*give_up)(const char *how);
} Watcher;

/* Also prepares the red zones. Call it before a module is opened. */
void watcher_start(const Watcher *given);
