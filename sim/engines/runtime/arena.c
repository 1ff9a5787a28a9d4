#include "sim/engines/runtime/arena.h"

#include <sys/mman.h>

#include "sim/engines/runtime/runtime.h"
#include "sim/support/exhaustion.h"

#define MEGABYTE ((size_t)1 << 20)

enum { KEPT_CHUNKS = 3, LIMIT_GIGABYTES = 8 };

static void map_chunk(ArenaChunk *chunk, int index)
{
    size_t capacity = MEGABYTE << index;
    char *start = mmap(NULL, capacity, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        exhaustion_exit();
    if (index >= KEPT_CHUNKS)
        madvise(start, capacity, MADV_HUGEPAGE);
    *chunk = (ArenaChunk){start, start, capacity};
}

static size_t room(const ArenaChunk *chunk)
{
    return chunk->capacity - (size_t)(chunk->end - chunk->start);
}

void *arena_take(Arena *arena, size_t size)
{
    size = (size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    arena->used += size;
    if (arena->used > MEGABYTE * 1024 * LIMIT_GIGABYTES)
        runtime_stop(RUN_TOO_LARGE,
                     "passed the limit of %d GiB for the pending requests or the stacks of a case",
                     LIMIT_GIGABYTES);

    ArenaChunk *chunk = &arena->chunks[arena->current];
    while (room(chunk) < size) {
        if (!chunk->start && (MEGABYTE << arena->current) >= size)
            map_chunk(chunk, arena->current);
        else
            chunk = &arena->chunks[++arena->current];
    }
    chunk->end += size;
    return chunk->end - size;
}

gboolean arena_holds(const Arena *arena, const void *address)
{
    for (int i = arena->current; i >= 0; i--) {
        const ArenaChunk *chunk = &arena->chunks[i];
        if ((guintptr)address - (guintptr)chunk->start < (guintptr)(chunk->end - chunk->start))
            return TRUE;
    }
    return FALSE;
}

void arena_reset(Arena *arena)
{
    for (int i = 0; i <= arena->current; i++) {
        ArenaChunk *chunk = &arena->chunks[i];
        chunk->end = chunk->start;
        if (i >= KEPT_CHUNKS && chunk->start) {
            munmap(chunk->start, chunk->capacity);
            *chunk = (ArenaChunk){0};
        }
    }
    arena->current = 0;
    arena->used = 0;
}
