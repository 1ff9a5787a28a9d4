/* Hands an algorithm's allocations and copies to the observer. */
#define COLLSIM_DEFINES_HOOKS
#include "sim/engines/common/hooks.h"

#include "sim/engines/runtime/state.h"

static gboolean observed(void)
{
    return runtime.running >= 0 && runtime.observer.allocate;
}

void *collsim_malloc(size_t size)
{
    NOTE_CALL_SITE();
    return observed() ? runtime.observer.allocate(size, FALSE) : malloc(size);
}

void *collsim_calloc(size_t count, size_t size)
{
    NOTE_CALL_SITE();
    if (!observed())
        return calloc(count, size);
    size_t bytes;
    return g_size_checked_mul(&bytes, count, size) ? runtime.observer.allocate(bytes, TRUE) : NULL;
}

void *collsim_realloc(void *block, size_t size)
{
    NOTE_CALL_SITE();
    return observed() ? runtime.observer.reallocate(block, size) : realloc(block, size);
}

void collsim_free(void *block)
{
    NOTE_CALL_SITE();
    if (observed())
        runtime.observer.deallocate(block);
    else
        free(block);
}

void *collsim_memcpy(void *to, const void *from, size_t size)
{
    NOTE_CALL_SITE();
    if (!observed())
        return memcpy(to, from, size);
    runtime.observer.copy(to, from, size, FALSE);
    return to;
}

void *collsim_memmove(void *to, const void *from, size_t size)
{
    NOTE_CALL_SITE();
    if (!observed())
        return memmove(to, from, size);
    runtime.observer.copy(to, from, size, TRUE);
    return to;
}
