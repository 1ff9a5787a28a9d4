#include "sim/engines/symbolic/region.h"

#include <string.h>

enum { SMALLEST_CLASS = 5, CHUNK_BYTES = 4 << 20 };

/* Sizes are rounded up to a power of two, with a list of free blocks for each. */
static struct {
    void *free[64];
    char *first_chunk; /* kept from run to run */
    GSList *other_chunks;
    char *next;
    gsize left;
} region;

static int class_of(gsize bytes)
{
    return bytes <= 1U << SMALLEST_CLASS ? SMALLEST_CLASS : 64 - __builtin_clzll(bytes - 1);
}

static void *add_chunk(gsize bytes)
{
    region.other_chunks = g_slist_prepend(region.other_chunks, g_malloc(bytes));
    return region.other_chunks->data;
}

void *region_take(gsize bytes)
{
    int class = class_of(bytes);
    void *block = region.free[class];
    if (block) {
        region.free[class] = *(void **)block;
        return block;
    }
    bytes = (gsize)1 << class;
    if (bytes > CHUNK_BYTES / 16)
        return add_chunk(bytes);
    if (region.left < bytes) {
        region.next = add_chunk(CHUNK_BYTES);
        region.left = CHUNK_BYTES;
    }
    block = region.next;
    region.next += bytes;
    region.left -= bytes;
    return block;
}

void *region_take_zeroed(gsize bytes)
{
    return memset(region_take(bytes), 0, bytes);
}

void region_give(void *block, gsize bytes)
{
    int class = class_of(bytes);
    *(void **)block = region.free[class];
    region.free[class] = block;
}

const char *region_keep(char *text)
{
    gsize bytes = strlen(text) + 1;
    const char *kept = memcpy(region_take(bytes), text, bytes);
    g_free(text);
    return kept;
}

const char *region_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return region_keep(text);
}

void region_reset(void)
{
    g_clear_slist(&region.other_chunks, g_free);
    memset(region.free, 0, sizeof region.free);
    if (!region.first_chunk)
        region.first_chunk = g_malloc(CHUNK_BYTES);
    region.next = region.first_chunk;
    region.left = CHUNK_BYTES;
}
