/* Coroutines that take turns on one guarded stack. A suspended one costs only the bytes that it
 * uses, where a stack each would cost a page and, with a guard, two of the 65,530 mappings that a
 * process may have. */
#pragma once

#include <glib.h>

enum { FIBER_STACK_MEGABYTES = 8 };

/* Starts as all zeros. */
typedef struct {
    char *context; /* its stack pointer; NULL before its first turn and after its last */
    char *saved;
} Fiber;

/* Forgets all fibers. New ones will run `body`. */
void fibers_reset(void (*body)(void));

/* Puts `fiber` on the stack; fiber_enter() then runs it until it yields or its body returns. */
void fiber_load(Fiber *fiber);
void fiber_enter(Fiber *fiber);
void fiber_yield(void);

/* A fiber that another one enters, on a second stack. The variables of both are in place while it
 * runs. `body` is for its first turn. */
void inner_fiber_enter(Fiber *fiber, void (*body)(void));
void inner_fiber_yield(void);

void fiber_prefetch(const Fiber *fiber);

/* Call these before and after a long jump out of a fiber, which is then lost. */
void fiber_begin_escape(void);
void fiber_end_escape(void);

gboolean fiber_stack_holds(const void *address);
gboolean fiber_guard_holds(const void *address);
