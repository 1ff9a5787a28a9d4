/* The ranks' allocations and the caller's buffers, each between forbidden bytes. */
#pragma once

#include <glib.h>

/* Before each round of calls. New blocks are filled with `fill`. */
void check_heap_begin_round(int ranks, guint8 fill);

/* After it. What a first call leaves may be a cache, so only a later one that adds to it leaks. */
void check_heap_find_leaks(void);

/* For the running rank. NULL for an absurd size. */
void *check_heap_allocate(size_t alignment, size_t bytes);

/* Whether `block` came from there. A second free, or one from a block's middle, is a finding. */
gboolean check_heap_owns(const void *block, size_t *bytes);
void check_heap_free(void *block);

/* Forbids `margin` bytes on both sides of a buffer, and an `ignored` one itself. */
void check_heap_add_buffer(const void *start, size_t bytes, size_t margin, const char *name,
                           gboolean ignored);

/* For an access that red_zones_find() refuses. The text lives as long as the process. */
const char *check_heap_describe(const void *address, size_t bytes);
