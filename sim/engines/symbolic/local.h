/* What the running rank does to its own memory through libc. `site` is the call's return address.
 */
#pragma once

#include "sim/engines/symbolic/payload.h"

typedef enum {
    ALLOCATE_PLAIN,
    ALLOCATE_ZEROED,
    ALLOCATE_UNBACKED /* for payload that is never looked at */
} Allocation;

void *local_allocate(size_t bytes, Allocation how, const void *site);
void *local_reallocate(void *address, size_t bytes, const void *site);
void local_free(void *address, const void *site);

void local_copy(void *to, const void *from, size_t bytes, gboolean may_overlap, const void *site);
void local_fill(void *to, int value, size_t bytes, const void *site);

/* The algorithm is about to read or write memory itself. */
void local_load(const void *address, size_t bytes, const void *site);
void local_store(const void *address, size_t bytes, const void *site);

/* MPI is about to use the algorithm's memory for arguments or results. */
void local_bookkeep(const void *address, size_t bytes, gboolean stores, const void *site);

/* The stack below `frame` is no longer in use. */
void local_leave_frame(const void *function, const void *frame, const void *site);
