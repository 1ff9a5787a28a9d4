/* What a user's file calls, unknown to its author: the functions of hooks.h, and those that the
 * compiler inserts for -fsanitize=kernel-address. No sanitizer's library is linked. */
#include "sim/engines/instrument/watcher.h"

#include <stdio.h>

#define COLLSIM_DEFINES_HOOKS
#include "sim/engines/common/hooks.h"
#include "sim/engines/instrument/hooks.h"
#include "sim/engines/instrument/red_zones.h"

#define SITE __builtin_return_address(0)

/* A callback may run on another stack than its rank's. */
enum { MOST_STACK_BYTES = 8 << 20 };

static const Watcher *watcher;

void watcher_start(const Watcher *given)
{
    watcher = given;
    red_zones_prepare();
}

static gboolean is_in_rank(void)
{
    return watcher && watcher->stack_top();
}

void *collsim_memset(void *to, int value, size_t size)
{
    if (!is_in_rank())
        return memset(to, value, size);
    watcher->fill(to, value, size, SITE);
    return to;
}

int collsim_memcmp(const void *left, const void *right, size_t size)
{
    if (is_in_rank()) {
        watcher->load(left, size, SITE);
        watcher->load(right, size, SITE);
    }
    return memcmp(left, right, size);
}

void *collsim_aligned_alloc(size_t alignment, size_t size)
{
    return is_in_rank() ? watcher->allocate(alignment, size, SITE) : aligned_alloc(alignment, size);
}

int collsim_posix_memalign(void **result, size_t alignment, size_t size)
{
    if (!is_in_rank())
        return posix_memalign(result, alignment, size);
    *result = watcher->allocate(alignment, size, SITE);
    return 0;
}

/* The module's calls get these names from the linker's --wrap, so that they cannot be confused with
 * those of a real sanitizer. */
#define HOOK(name, parameters)                                                                     \
    void hook_##name parameters __asm__("__wrap_" #name);                                          \
    void hook_##name parameters

#define ACCESS_HOOK(name, action, bytes, parameters)                                               \
    HOOK(__asan_##name##_noabort, parameters)                                                      \
    {                                                                                              \
        if (is_in_rank())                                                                          \
            watcher->action(address, bytes, SITE);                                                 \
    }

#define SIZED_HOOKS(bytes)                                                                         \
    ACCESS_HOOK(load##bytes, load, bytes, (const void *address))                                   \
    ACCESS_HOOK(store##bytes, store, bytes, (const void *address))

SIZED_HOOKS(1)
SIZED_HOOKS(2)
SIZED_HOOKS(4)
SIZED_HOOKS(8)
SIZED_HOOKS(16)
ACCESS_HOOK(loadN, load, bytes, (const void *address, size_t bytes))
ACCESS_HOOK(storeN, store, bytes, (const void *address, size_t bytes))

/* As the compiler lays it out. */
typedef struct {
    const char *start;
    size_t bytes, room;
    const char *name;
    const void *unused[4];
} GlobalRecord;

HOOK(__asan_register_globals, (const GlobalRecord *globals, size_t count))
{
    for (size_t i = 0; i < count; i++)
        red_zones_add_global(globals[i].start, globals[i].bytes, globals[i].room, globals[i].name);
}

HOOK(__asan_unregister_globals, (const GlobalRecord *globals, size_t count))
{
    for (size_t i = 0; i < count; i++)
        red_zones_remove_global(globals[i].start, globals[i].room);
}

HOOK(__asan_alloca_poison, (const char *start, size_t bytes))
{
    red_zones_add_alloca(start, bytes);
}

HOOK(__asan_allocas_unpoison, (const char *low, const char *high))
{
    if (low)
        red_zones_allow(low, high);
}

/* At the ends of a large variable's scope. */
HOOK(__asan_poison_stack_memory, (const char *start, size_t bytes))
{
    red_zones_forbid(start, start + bytes + -bytes % RED_ZONES_GRAIN);
}

HOOK(__asan_unpoison_stack_memory, (const char *start, size_t bytes))
{
    red_zones_allow(start, start + bytes);
    red_zones_forbid(start + bytes, start + bytes + -bytes % RED_ZONES_GRAIN);
}

/* Frames that an exception or a long jump leaves do not clear their own zones. */
HOOK(__asan_handle_no_return, (void))
{
    const char *here = __builtin_frame_address(0), *top = watcher ? watcher->stack_top() : NULL;
    if (top && (guintptr)top - (guintptr)here < MOST_STACK_BYTES)
        red_zones_allow(here, top);
}

HOOK(__asan_before_dynamic_init, (const char *file G_GNUC_UNUSED))
{
}

HOOK(__asan_after_dynamic_init, (void))
{
}

HOOK(__cyg_profile_func_enter, (const void *function G_GNUC_UNUSED))
{
}

/* The module is compiled with frame pointers, so its frame can be asked for. */
#pragma GCC diagnostic ignored "-Wframe-address"
HOOK(__cyg_profile_func_exit, (const void *function))
{
    if (is_in_rank() && watcher->leave)
        watcher->leave(function, __builtin_frame_address(1), SITE);
}

G_NORETURN G_GNUC_PRINTF(1, 2) static void give_up(const char *format, ...)
{
    char how[512];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(how, sizeof how, format, arguments);
    va_end(arguments);
    if (is_in_rank())
        watcher->give_up(how);
    fprintf(stderr, "the loaded code %s\n", how);
    abort();
}

HOOK(abort, (void))
{
    give_up("called abort()");
}

HOOK(exit, (int status))
{
    give_up("called exit(%d)", status);
}

HOOK(__assert_fail, (const char *condition))
{
    give_up("failed the assertion `%s`", condition);
}
