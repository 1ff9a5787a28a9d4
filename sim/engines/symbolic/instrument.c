/* What a user's file calls, unknown to its author: the functions of hooks.h, and those that the
 * compiler puts before every load and store for -fsanitize=thread. Its library is not linked. */
#define COLLSIM_DEFINES_HOOKS
#include "sim/engines/common/hooks.h"

#include "sim/engines/symbolic/hooks.h"
#include "sim/engines/symbolic/local.h"

#define SITE __builtin_return_address(0)

void *collsim_memset(void *to, int value, size_t size)
{
    if (runtime_rank() < 0)
        return memset(to, value, size);
    local_fill(to, value, size, SITE);
    return to;
}

int collsim_memcmp(const void *left, const void *right, size_t size)
{
    if (runtime_rank() >= 0) {
        local_load(left, size, SITE);
        local_load(right, size, SITE);
    }
    return memcmp(left, right, size);
}

void *collsim_aligned_alloc(size_t alignment, size_t size)
{
    return runtime_rank() < 0 ? aligned_alloc(alignment, size)
                              : local_allocate(size, ALLOCATE_PLAIN, SITE);
}

int collsim_posix_memalign(void **result, size_t alignment, size_t size)
{
    if (runtime_rank() < 0)
        return posix_memalign(result, alignment, size);
    *result = local_allocate(size, ALLOCATE_PLAIN, SITE);
    return 0;
}

/* The module's calls get these names from the linker's --wrap, so that they cannot be confused with
 * those of a real sanitizer. */
#define HOOK(name, parameters)                                                                     \
    void on_##name parameters __asm__("__wrap___tsan_" #name);                                     \
    void on_##name parameters

#define ACCESS_HOOK(name, action, bytes, parameters)                                               \
    HOOK(name, parameters)                                                                         \
    {                                                                                              \
        if (runtime_rank() >= 0)                                                                   \
            action(address, bytes, SITE);                                                          \
    }

#define SIZED_HOOKS(bytes)                                                                         \
    ACCESS_HOOK(read##bytes, local_load, bytes, (const void *address))                             \
    ACCESS_HOOK(write##bytes, local_store, bytes, (const void *address))                           \
    ACCESS_HOOK(unaligned_read##bytes, local_load, bytes, (const void *address))                   \
    ACCESS_HOOK(unaligned_write##bytes, local_store, bytes, (const void *address))

SIZED_HOOKS(1)
SIZED_HOOKS(2)
SIZED_HOOKS(4)
SIZED_HOOKS(8)
SIZED_HOOKS(16)
ACCESS_HOOK(read_range, local_load, bytes, (const void *address, size_t bytes))
ACCESS_HOOK(write_range, local_store, bytes, (const void *address, size_t bytes))

HOOK(init, (void))
{
}

HOOK(func_entry, (const void *caller G_GNUC_UNUSED))
{
}

/* The module is compiled with frame pointers, so its frame can be asked for. */
#pragma GCC diagnostic ignored "-Wframe-address"
HOOK(func_exit, (void))
{
    if (runtime_rank() >= 0)
        local_leave_frame(__builtin_frame_address(1));
}
