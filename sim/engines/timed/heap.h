/* A binary heap in an array, inlined for one type. Before including this, define HEAP_ENTRY and
 * precedes(const HEAP_ENTRY *, const HEAP_ENTRY *). `length` is that before the call. */
#pragma once

#include <stddef.h>

#ifdef HEAP_ENTRY

static inline void heap_push(HEAP_ENTRY *heap, size_t length, HEAP_ENTRY entry)
{
    size_t hole = length;
    for (; hole > 0 && precedes(&entry, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = entry;
}

/* The last entry mostly belongs near the bottom, so the hole sinks all the way and it rises. */
static inline HEAP_ENTRY heap_pop(HEAP_ENTRY *heap, size_t length)
{
    HEAP_ENTRY first = heap[0];
    size_t last = length - 1, hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
        child += child + 1 < last && precedes(&heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
        hole = child;
    }
    heap_push(heap, hole, heap[last]);
    return first;
}

#endif
