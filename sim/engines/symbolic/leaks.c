#include "sim/engines/symbolic/leaks.h"

#include <stdlib.h>

#include "sim/engines/common/module.h"

/* Larger globals may hold anything. Of a larger block, only what the code itself wrote is read. */
enum { MOST_GLOBAL_BYTES = 256 << 10, MOST_BYTES_READ_WHOLE = 4096 };

typedef struct {
    const Block *block;
    gboolean is_reached;
} Held;

typedef struct {
    GArray *held; /* by address */
    GPtrArray *unread;
} Search;

static int by_address(const void *a, const void *b)
{
    guintptr one = ((const Held *)a)->block->base, other = ((const Held *)b)->block->base;
    return (one > other) - (one < other);
}

static int place_of_word(const void *word, const void *held)
{
    guintptr address = *(const guintptr *)word;
    const Block *block = ((const Held *)held)->block;
    return address < block->base ? -1 : address - block->base > (guintptr)block->map.size;
}

static void follow(Search *search, guintptr start, guintptr end)
{
    const size_t width = sizeof(guintptr);
    for (guintptr at = (start + width - 1) / width * width; at + width <= end; at += width) {
        Held *held = bsearch((const void *)at, search->held->data, search->held->len, sizeof *held,
                             place_of_word);
        if (!held || held->is_reached)
            continue;
        held->is_reached = TRUE;
        g_ptr_array_add(search->unread, (gpointer)held->block);
    }
}

static void follow_block(Search *search, const Block *block)
{
    const RangeMap *map = &block->map;
    for (int i = 0; block->backed && i < map->length; i++)
        if (map->ranges[i].content.kind == CONTENT_OWN || map->size <= MOST_BYTES_READ_WHOLE)
            follow(search, block->base + map->ranges[i].start, block->base + range_map_end(map, i));
}

const Block *leaks_find(int rank)
{
    const Block *newest = memory_first_allocation(rank);
    if (!newest || runtime_rank_caches(rank))
        return NULL;
    if (!checker.call->loaded || !module_has_globals())
        return newest;
    size_t size;
    guintptr globals = (guintptr)module_globals(rank, &size);
    if (size > MOST_GLOBAL_BYTES || module_has_thread_locals())
        return NULL;

    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(Held));
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (const Block *block = newest; block && block->kind == BLOCK_ALLOCATED; block = block->next)
        g_array_append_vals(held, &(Held){block, FALSE}, 1);
    g_array_sort(held, by_address);
    Search search = {held, unread};
    follow(&search, globals, globals + size);
    while (unread->len > 0)
        follow_block(&search, g_ptr_array_steal_index(unread, unread->len - 1));
    for (guint i = 0; i < held->len; i++)
        if (!g_array_index(held, Held, i).is_reached)
            return g_array_index(held, Held, i).block;
    return NULL;
}
