/* Memory that lives for one run. Its first megabytes stay mapped between runs, so that a sweep of
 * small cases makes no system calls; the rest uses huge pages, since page faults would otherwise
 * be most of a large run. */
#pragma once

#include <glib.h>

enum { ARENA_MAX_CHUNKS = 24, ARENA_ALIGNMENT = 16 };

typedef struct {
    char *start, *end; /* of the part handed out */
    size_t capacity;
} ArenaChunk;

/* Starts as all zeros. */
typedef struct {
    ArenaChunk chunks[ARENA_MAX_CHUNKS];
    int current;
    size_t used;
} Arena;

/* Not cleared. Ends the run as too large past the arena's limit. */
void *arena_take(Arena *arena, size_t size);

gboolean arena_holds(const Arena *arena, const void *address);

void arena_reset(Arena *arena);
