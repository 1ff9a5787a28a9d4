#include "sim/engines/instrument/red_zones.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __x86_64__
#define SHADOWED_BYTES ((guintptr)1 << 47)
#else
#define SHADOWED_BYTES ((guintptr)1 << 48)
#endif

/* A shadow byte below the grain says how many bytes are allowed, and 0 stands for all. */
enum { FRAME_START = 0xf1, FORBIDDEN = 0xfa, BEFORE_ALLOCA = 0xca, AFTER_ALLOCA = 0xcb };
enum {
    GRAIN = RED_ZONES_GRAIN,
    ALLOCA_MARGIN = 32,
    FRAME_MAGIC = 0x41b58ab3,
    MOST_FRAME = 8 << 20
};

typedef struct {
    const char *start;
    gsize bytes, room;
    const char *name;
} Global;

static guint8 *shadow;
static GArray *globals;

gboolean red_zones_prepare(void)
{
    if (shadow)
        return TRUE;
    void *start = mmap((void *)RED_ZONES_SHADOW, SHADOWED_BYTES / GRAIN, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    if (start == MAP_FAILED)
        return FALSE;
    madvise(start, SHADOWED_BYTES / GRAIN, MADV_NOHUGEPAGE);
    madvise(start, SHADOWED_BYTES / GRAIN, MADV_DONTDUMP);
    shadow = start;
    globals = g_array_new(FALSE, FALSE, sizeof(Global));
    return TRUE;
}

guint8 *red_zones_shadow(const void *address)
{
    return shadow ? shadow + (guintptr)address / GRAIN : NULL;
}

static void mark(const void *start, const void *end, guint8 value)
{
    if (!shadow || (guintptr)start >= (guintptr)end)
        return;
    guint8 *first = red_zones_shadow(start);
    if (value && (guintptr)start % GRAIN)
        *first++ = (guintptr)start % GRAIN;
    memset(first, value, red_zones_shadow(end) - first);
}

void red_zones_forbid(const void *start, const void *end)
{
    mark(start, end, FORBIDDEN);
}

void red_zones_allow(const void *start, const void *end)
{
    mark(start, end, 0);
}

const char *red_zones_find(const void *address, gsize bytes)
{
    guintptr at = (guintptr)address;
    if (!shadow || at >= SHADOWED_BYTES)
        return NULL;
    guintptr end = at + MIN(bytes, SHADOWED_BYTES - at);
    for (guintptr grain = at / GRAIN * GRAIN; grain < end && at < end; grain += GRAIN) {
        guint8 value = shadow[grain / GRAIN];
        guintptr first = MAX(at, grain + (value < GRAIN ? value : 0));
        if (value && first < end)
            return (const char *)first;
    }
    return NULL;
}

void red_zones_add_global(const char *start, gsize bytes, gsize room, const char *name)
{
    if (shadow)
        g_array_append_vals(globals, &(Global){start, bytes, room, name}, 1);
    red_zones_forbid(start + bytes, start + room);
}

void red_zones_remove_global(const char *start, gsize room)
{
    for (guint i = 0; shadow && i < globals->len; i++)
        if (g_array_index(globals, Global, i).start == start)
            g_array_remove_index_fast(globals, i);
    red_zones_allow(start, start + room);
}

void red_zones_add_alloca(const char *start, gsize bytes)
{
    const char *end = start + (bytes + ALLOCA_MARGIN - 1) / ALLOCA_MARGIN * ALLOCA_MARGIN;
    mark(start - ALLOCA_MARGIN, start, BEFORE_ALLOCA);
    red_zones_allow(start, end);
    mark(start + bytes, end + ALLOCA_MARGIN, AFTER_ALLOCA);
}

typedef struct {
    const char *start;
    gsize bytes;
    char what[128];
} Variable;

static gboolean find_global(const char *hit, Variable *variable)
{
    for (guint i = 0; i < globals->len; i++) {
        const Global *global = &g_array_index(globals, Global, i);
        if ((guintptr)hit - (guintptr)global->start < global->room) {
            *variable = (Variable){global->start, global->bytes, "string constant"};
            if (*global->name != '*')
                g_snprintf(variable->what, sizeof variable->what, "global `%s`", global->name);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean find_alloca(const char *hit, Variable *variable)
{
    const guint8 *at = red_zones_shadow(hit), *limit = at - MOST_FRAME / GRAIN;
    if (*at != BEFORE_ALLOCA && at[*at < GRAIN] != AFTER_ALLOCA)
        return FALSE;
    while (at > limit && *at != BEFORE_ALLOCA)
        at--;
    while (*at == BEFORE_ALLOCA)
        at++;
    const char *start = (const char *)((guintptr)(at - shadow) * GRAIN);
    *variable = (Variable){start, red_zones_find(start, G_MAXSIZE) - start, "array on the stack"};
    return TRUE;
}

/* A frame starts with the magic number and a text: how many variables there are, and for each its
 * offset, its size, the length of its name and the name. */
static gboolean find_local(const char *hit, Variable *variable)
{
    const guint8 *at = red_zones_shadow(hit), *limit = at - MOST_FRAME / GRAIN;
    while (at > limit && (at[0] != FRAME_START || at[-1] == FRAME_START))
        at--;
    const char *const *frame = (const char *const *)((guintptr)(at - shadow) * GRAIN);
    if (at == limit || !frame || (guintptr)frame[0] != FRAME_MAGIC)
        return FALSE;
    char *text;
    gint64 least = G_MAXINT64;
    for (gint64 left = g_ascii_strtoll(frame[1], &text, 10); left > 0; left--) {
        const char *start = (const char *)frame + g_ascii_strtoll(text, &text, 10);
        gint64 bytes = g_ascii_strtoll(text, &text, 10), length = g_ascii_strtoll(text, &text, 10);
        /* Overruns are more common than underruns. */
        gint64 distance = hit < start ? 2 * (start - hit) : MAX(hit - start - bytes, 0);
        if (distance < least) {
            least = distance;
            *variable = (Variable){start, .bytes = bytes};
            g_snprintf(variable->what, sizeof variable->what, "local variable `%.*s`",
                       (int)MIN((gint64)strcspn(text + 1, ":"), length), text + 1);
        }
        text += 1 + length;
    }
    return least < G_MAXINT64;
}

char *red_zones_describe(const void *address, gsize bytes)
{
    const char *hit = red_zones_find(address, bytes);
    Variable variable;
    if (!find_global(hit, &variable) && !find_alloca(hit, &variable) && !find_local(hit, &variable))
        return g_strdup_printf("%zu bytes outside its variables", bytes);
    gint64 first = (const char *)address - variable.start;
    gboolean is_inside = (guintptr)hit - (guintptr)variable.start < variable.bytes;
    return g_strdup_printf("bytes %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                           " of its %zu-byte %s%s",
                           first, first + (gint64)bytes - 1, variable.bytes, variable.what,
                           is_inside ? ", whose scope has ended" : "");
}
