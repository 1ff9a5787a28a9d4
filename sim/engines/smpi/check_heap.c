#include "sim/engines/smpi/check_heap.h"

#include <stdlib.h>
#include <string.h>

#include "models/support/lists.h"
#include "sim/engines/instrument/red_zones.h"
#include "sim/engines/smpi/check_report.h"
#include "sim/support/exhaustion.h"

enum { ALIGNMENT = 64, LEAST_MARGIN = 256, MOST_MARGIN = 1 << 14 };
enum { MOST_FILLED = 16 << 20, MOST_KEPT = 16 << 20 };

typedef struct {
    char *start;
    size_t bytes, margin;
    int rank, round;
    gboolean is_freed, is_ignored;
    const char *name; /* of a caller's buffer; else NULL */
    Place place;
} Region;

static struct {
    GTree *regions; /* by their start */
    GQueue freed;   /* kept for a while, so that a stale pointer shows */
    size_t freed_bytes;
    int round, *growth; /* by rank: blocks allocated less blocks freed in this round */
    guint8 fill;
} heap;

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return COMPARE((guintptr)a, (guintptr)b);
}

static GTree *regions(void)
{
    if (!heap.regions)
        heap.regions = g_tree_new(compare_addresses);
    return heap.regions;
}

void check_heap_begin_round(int ranks, guint8 fill)
{
    g_free(heap.growth);
    heap.growth = g_new0(int, ranks);
    heap.round++;
    heap.fill = fill;
}

void check_heap_find_leaks(void)
{
    const Region *leaked = NULL;
    for (GTreeNode *node = g_tree_node_first(regions()); node; node = g_tree_node_next(node)) {
        const Region *region = g_tree_node_value(node);
        if (!region->name && !region->is_freed && region->round == heap.round && heap.round > 1 &&
            heap.growth[region->rank] > 0 && (!leaked || region->rank < leaked->rank))
            leaked = region;
    }
    if (leaked)
        FINDINGS_ADD(check_findings(), FAULT_LEAK,
                     "rank %d returned without freeing the %zu-byte block allocated at %s",
                     leaked->rank, leaked->bytes, check_mark(&leaked->place));
}

static char *end_of_margin(const Region *region)
{
    char *end = region->start + region->bytes + region->margin;
    return end - (guintptr)end % RED_ZONES_GRAIN;
}

static void add_region(Region region)
{
    red_zones_forbid(region.start - region.margin, region.start);
    red_zones_forbid(region.start + (region.is_ignored ? 0 : region.bytes), end_of_margin(&region));
    g_tree_insert(regions(), region.start, g_memdup2(&region, sizeof region));
}

void check_heap_add_buffer(const void *start, size_t bytes, size_t margin, const char *name,
                           gboolean ignored)
{
    add_region((Region){(char *)start, bytes, margin, .is_ignored = ignored, .name = name});
}

void *check_heap_allocate(size_t alignment, size_t bytes)
{
    if (bytes > EXHAUSTION_MOST_BYTES)
        return NULL;
    alignment = MAX(alignment, ALIGNMENT);
    size_t margin = CLAMP(bytes, LEAST_MARGIN, MOST_MARGIN);
    margin += -margin % alignment;
    size_t room = bytes + 2 * margin;
    char *start =
        (char *)exhaustion_check(aligned_alloc(alignment, room + -room % alignment), room);
    start += margin;
    memset(start, heap.fill, MIN(bytes, MOST_FILLED));
    int rank = simulation_self()->rank;
    heap.growth[rank]++;
    add_region((Region){start, bytes, margin, rank, heap.round, .place = check_place()});
    return start;
}

/* The region that holds `address` in itself or in its margins. */
static Region *find_region(const void *address)
{
    GTreeNode *above = g_tree_upper_bound(regions(), address);
    GTreeNode *nodes[] = {above ? g_tree_node_previous(above) : g_tree_node_last(regions()), above};
    for (guint i = 0; i < G_N_ELEMENTS(nodes); i++) {
        Region *region = nodes[i] ? g_tree_node_value(nodes[i]) : NULL;
        if (region && (guintptr)address - (guintptr)(region->start - region->margin) <
                          region->bytes + 2 * region->margin)
            return region;
    }
    return NULL;
}

gboolean check_heap_owns(const void *block, size_t *bytes)
{
    const Region *region = find_region(block);
    if (!region)
        return FALSE;
    *bytes = region->bytes;
    if ((region->start != block || region->name || region->is_freed) && simulation_self()) {
        CHECK_FIND(FAULT_CRASH, "frees %s",
                   region->is_freed ? "memory that it has freed already"
                                    : "a pointer that no allocation returned");
        check_stop();
    }
    return TRUE;
}

void check_heap_free(void *block)
{
    Region *region = find_region(block);
    if (region->is_freed || region->name)
        return;
    region->is_freed = TRUE;
    heap.growth[region->rank]--;
    if (region->bytes <= MOST_KEPT)
        red_zones_forbid(region->start, end_of_margin(region));
    g_queue_push_tail(&heap.freed, region);
    heap.freed_bytes += region->bytes + 2 * region->margin;
    while (heap.freed_bytes > MOST_KEPT) {
        g_autofree Region *oldest = g_queue_pop_head(&heap.freed);
        heap.freed_bytes -= oldest->bytes + 2 * oldest->margin;
        red_zones_allow(oldest->start - oldest->margin, end_of_margin(oldest));
        g_tree_remove(regions(), oldest->start);
        free(oldest->start - oldest->margin);
    }
}

static char *describe_in(const Region *region, const char *address, size_t bytes)
{
    if (region->is_ignored)
        return g_strdup_printf("its %s, an argument that MPI ignores on this rank", region->name);
    gint64 first = address - region->start;
    g_autofree char *range = g_strdup_printf("bytes %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                                             first, first + (gint64)bytes - 1);
    if (region->name)
        return g_strdup_printf("%s of its %zu-byte %s", range, region->bytes, region->name);
    return g_strdup_printf("%s of the %zu-byte block allocated at %s%s", range, region->bytes,
                           check_mark(&region->place), region->is_freed ? ", which is freed" : "");
}

const char *check_heap_describe(const void *address, size_t bytes)
{
    const Region *region = find_region(red_zones_find(address, bytes));
    g_autofree char *text =
        region ? describe_in(region, address, bytes) : red_zones_describe(address, bytes);
    return g_intern_string(text);
}
