#include "sim/engines/symbolic/leaks.h"

#include <stdlib.h>

#include "models/support/lists.h"
#include "sim/engines/common/module.h"
#include "sim/engines/symbolic/memory.h"
#include "sim/findings/site.h"

/* Larger globals may hold anything. Of a larger block, only what the code itself wrote is read. */
enum { MOST_GLOBAL_BYTES = 256 << 10, MOST_BYTES_READ_WHOLE = 4096 };

/* A block, or an object of MPI. */
typedef struct {
    guintptr start, size;
    const Block *block;
    const char *what;
    const void *site;
    int rank;
    guint order;
    gboolean is_reached;
} Held;

typedef struct {
    GArray *held; /* by address */
    GPtrArray *unread;
} Search;

static struct {
    GHashTable *live; /* a Held by its handle */
    guint made;
} objects;

void leaks_begin(void)
{
    if (!objects.live)
        objects.live = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_remove_all(objects.live);
    objects.made = 0;
}

void leaks_account(const void *handle, const char *what, const void *site)
{
    if (!what) {
        g_hash_table_remove(objects.live, handle);
    } else if (checker.call->loaded && runtime_rank() >= 0) {
        Held held = {(guintptr)handle, .what = what, .site = site, .rank = runtime_rank(),
                     .order = ++objects.made};
        g_hash_table_insert(objects.live, (gpointer)handle, g_memdup2(&held, sizeof held));
    }
}

static int by_address(const void *a, const void *b)
{
    guintptr one = ((const Held *)a)->start, other = ((const Held *)b)->start;
    return COMPARE(one, other);
}

static int place_of_word(const void *word, const void *candidate)
{
    guintptr address = (guintptr) * (const void *const *)word;
    const Held *held = candidate;
    return address < held->start ? -1 : address - held->start > held->size;
}

static void reach(const void *address, void *data)
{
    Search *search = data;
    Held *held =
        bsearch(&address, search->held->data, search->held->len, sizeof *held, place_of_word);
    if (!held || held->is_reached)
        return;
    held->is_reached = TRUE;
    if (held->block)
        g_ptr_array_add(search->unread, (gpointer)held->block);
}

static void follow(Search *search, guintptr start, guintptr end)
{
    const size_t width = sizeof(guintptr);
    for (guintptr at = (start + width - 1) / width * width; at + width <= end; at += width)
        reach(*(const void *const *)at, search);
}

static void follow_block(Search *search, const Block *block)
{
    const RangeMap *map = &block->map;
    for (int i = 0; block->backed && i < map->length; i++)
        if (map->ranges[i].content.kind == CONTENT_OWN || map->size <= MOST_BYTES_READ_WHOLE)
            follow(search, block->base + map->ranges[i].start, block->base + range_map_end(map, i));
}

/* FALSE if that cannot be told. */
static gboolean mark_reached(int rank, GArray *held)
{
    size_t size = 0;
    guintptr globals = module_has_globals() ? (guintptr)module_globals(rank, &size) : 0;
    if (size > MOST_GLOBAL_BYTES || module_has_thread_locals())
        return FALSE;
    g_array_sort(held, by_address);
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    Search search = {held, unread};
    follow(&search, globals, globals + size);
    runtime_foreach_attribute(rank, reach, &search);
    while (unread->len > 0)
        follow_block(&search, g_ptr_array_steal_index(unread, unread->len - 1));
    return TRUE;
}

/* `held` has the rank's objects. A lost block comes first, as it may be where they were kept. */
static void check_rank(int rank, GArray *held)
{
    for (const Block *block = memory_blocks(rank); block; block = block->next) {
        Held allocation = {block->base, block->map.size, block, .site = block->site};
        if (block->kind == BLOCK_ALLOCATED)
            g_array_append_val(held, allocation);
    }
    if (held->len == 0 || (checker.call->loaded && !mark_reached(rank, held)))
        return;
    const Held *lost = NULL;
    for (guint i = 0; i < held->len; i++) {
        const Held *each = &g_array_index(held, Held, i);
        if (!each->is_reached && (!lost || each->order < lost->order))
            lost = each;
    }
    if (lost)
        FINDINGS_ADD(checker.findings, FAULT_LEAK, "rank %d returned without freeing the %s at %s",
                     rank,
                     lost->block ? region_printf("%zu-byte block allocated", (size_t)lost->size)
                                 : lost->what,
                     checker_site(lost->site));
}

static int by_rank(gconstpointer a, gconstpointer b)
{
    return ((const Held *)a)->rank - ((const Held *)b)->rank;
}

void leaks_check(void)
{
    g_autoptr(GList) live = g_list_sort(g_hash_table_get_values(objects.live), by_rank);
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(Held));
    const GList *next = live;
    for (int rank = 0; rank < checker.call->ranks; rank++) {
        g_array_set_size(held, 0);
        for (; next && ((const Held *)next->data)->rank == rank; next = next->next)
            if (site_in_module(((const Held *)next->data)->site))
                g_array_append_vals(held, next->data, 1);
        check_rank(rank, held);
    }
}
