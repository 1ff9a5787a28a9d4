/* Where local work departs from one rate for copies and one for reductions. */
#pragma once

#include <glib.h>

/* From this size glibc maps every block anew, so the kernel must clear each page on first use. */
enum { MEMORY_FRESH_BYTES = 32 << 20 };

/* All zero for a memory that has neither effect. */
typedef struct {
    gint64 cache_bytes;   /* a call whose largest buffer is no larger works in the caches */
    double cache_speedup; /* of its copies and reductions */
    double fresh_rate;    /* bytes a second, for a block of MEMORY_FRESH_BYTES or more */
} MemoryModel;

static inline double memory_speedup(const MemoryModel *memory, gint64 largest_buffer)
{
    return largest_buffer <= memory->cache_bytes && memory->cache_speedup > 0
               ? memory->cache_speedup
               : 1;
}

static inline double memory_allocation_time(const MemoryModel *memory, gint64 bytes)
{
    return bytes >= MEMORY_FRESH_BYTES && memory->fresh_rate > 0
               ? (double)bytes / memory->fresh_rate
               : 0;
}
