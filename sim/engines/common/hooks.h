/* Forced into every algorithm source, so that the engine sees its allocations and copies.
 * Each worker program defines these; outside a rank they are plain libc. */
#pragma once

#include <stdlib.h>
#include <string.h>

void *collsim_malloc(size_t size);
void *collsim_calloc(size_t count, size_t size);
void *collsim_realloc(void *block, size_t size);
void collsim_free(void *block);
void *collsim_memcpy(void *to, const void *from, size_t size);
void *collsim_memmove(void *to, const void *from, size_t size);

#ifndef COLLSIM_DEFINES_HOOKS
#define malloc collsim_malloc
#define calloc collsim_calloc
#define realloc collsim_realloc
#define free collsim_free
#define memcpy collsim_memcpy
#define memmove collsim_memmove
#endif
