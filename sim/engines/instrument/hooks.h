/* Forced into users' files for a check, after sim/engines/common/hooks.h: the other
 * functions of libc that take or return buffers. */
#pragma once

#include <strings.h>

void *collsim_memset(void *to, int value, size_t size);
int collsim_memcmp(const void *left, const void *right, size_t size);
void *collsim_aligned_alloc(size_t alignment, size_t size);
int collsim_posix_memalign(void **result, size_t alignment, size_t size);

#ifndef COLLSIM_DEFINES_HOOKS
#define memset collsim_memset
#define memcmp collsim_memcmp
#define aligned_alloc collsim_aligned_alloc
#define posix_memalign collsim_posix_memalign
#define bzero(to, size) ((void)memset(to, 0, size))
#define bcopy(from, to, size) ((void)memmove(to, from, size))
#endif
