#include "sim/engines/common/sparse.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "models/support/lists.h"

enum {
    PIECE = 4096,
    WORTH_ASKING = 8 * PIECE, /* reading less is faster than asking the kernel about it */
    PAGES_PER_QUESTION = 4096
};

/* A packed copy is runs, each followed by its bytes. The last is empty. */
typedef struct {
    size_t offset, length;
} ByteRun;

/* Returns FALSE to end the walk. */
typedef gboolean (*Visit)(char *piece, size_t length, void *data);

static GTree *mappings; /* from the start of each to its size */

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return COMPARE((guintptr)a, (guintptr)b);
}

void *sparse_map(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, size, MADV_NOHUGEPAGE);
    mappings = mappings ? mappings : g_tree_new(compare_addresses);
    g_tree_insert(mappings, start, GSIZE_TO_POINTER(size));
    return start;
}

void sparse_unmap(void *start)
{
    munmap(start, GPOINTER_TO_SIZE(g_tree_lookup(mappings, start)));
    g_tree_remove(mappings, start);
}

/* Elsewhere an absent page may have contents, in a file. */
static gboolean is_in_mapping(const char *start, size_t size)
{
    if (!mappings)
        return FALSE;
    GTreeNode *above = g_tree_upper_bound(mappings, start);
    GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(mappings);
    return node && (guintptr)start + size - (guintptr)g_tree_node_key(node) <=
                       GPOINTER_TO_SIZE(g_tree_node_value(node));
}

/* Unlike mincore(), the page map knows of pages that were swapped out. */
static int page_map(void)
{
    static int file = -1;
    static pid_t owner;
    if (owner != getpid()) {
        owner = getpid();
        file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    }
    return file;
}

/* Several times faster than the page map, but of use only while nothing is swapped out. */
static gboolean surely_untouched(void *first_page, size_t pages)
{
    static const guchar absent[PAGES_PER_QUESTION];
    guchar resident[PAGES_PER_QUESTION];
    struct sysinfo system;
    return mincore(first_page, pages * getpagesize(), resident) == 0 &&
           memcmp(resident, absent, pages) == 0 && sysinfo(&system) == 0 &&
           system.freeswap == system.totalswap;
}

static gboolean walk_by_reading(char *start, size_t size, Visit visit, void *data)
{
    static const char zeros[PIECE];
    for (size_t length; size > 0; start += length, size -= length) {
        length = MIN(size, PIECE - (guintptr)start % PIECE);
        if (memcmp(start, zeros, length) != 0 && !visit(start, length, data))
            return FALSE;
    }
    return TRUE;
}

/* Visits the part of the range on each page that may have been touched. */
static gboolean walk_touched(char *start, size_t size, Visit visit, void *data)
{
    static const guint64 present_or_swapped = (guint64)3 << 62;
    const guintptr page = getpagesize(), from = (guintptr)start, to = from + size;
    g_autofree guint64 *entries = g_new(guint64, PAGES_PER_QUESTION);
    int file = page_map();
    for (guintptr first = from / page; first * page < to; first += PAGES_PER_QUESTION) {
        size_t pages = MIN(PAGES_PER_QUESTION, (to - 1) / page + 1 - first);
        if (surely_untouched(GSIZE_TO_POINTER(first * page), pages))
            continue;
        size_t bytes = pages * sizeof *entries;
        if (pread(file, entries, bytes, (off_t)(first * sizeof *entries)) != (gssize)bytes)
            memset(entries, 0xff, bytes);
        for (size_t i = 0; i < pages; i++) {
            if (!(entries[i] & present_or_swapped))
                continue;
            guintptr low = MAX(from, (first + i) * page), high = MIN(to, (first + i + 1) * page);
            if (!visit(start + (low - from), high - low, data))
                return FALSE;
        }
    }
    return TRUE;
}

typedef struct {
    Visit visit;
    void *data;
} Visitor;

static gboolean read_page(char *start, size_t length, void *data)
{
    const Visitor *visitor = data;
    return walk_by_reading(start, length, visitor->visit, visitor->data);
}

/* Visits, in order, the pieces that are not all zeros. */
static gboolean walk(const void *start, size_t size, Visit visit, void *data)
{
    return size >= WORTH_ASKING && is_in_mapping(start, size)
               ? walk_touched((char *)start, size, read_page, &(Visitor){visit, data})
               : walk_by_reading((char *)start, size, visit, data);
}

static gboolean stop(G_GNUC_UNUSED char *piece, G_GNUC_UNUSED size_t length,
                     G_GNUC_UNUSED void *data)
{
    return FALSE;
}

gboolean sparse_is_zero(const void *start, size_t size)
{
    return walk(start, size, stop, NULL);
}

static gboolean clear_piece(char *piece, size_t length, G_GNUC_UNUSED void *data)
{
    memset(piece, 0, length);
    return TRUE;
}

void sparse_clear(void *start, size_t size)
{
    walk(start, size, clear_piece, NULL);
}

typedef struct {
    const char *start;
    GString *runs;
} Packing;

static gboolean pack_piece(char *piece, size_t length, void *data)
{
    Packing *packing = data;
    ByteRun run = {piece - packing->start, length};
    g_string_append_len(packing->runs, (char *)&run, sizeof run);
    g_string_append_len(packing->runs, piece, (gssize)length);
    return TRUE;
}

void *sparse_pack(const void *from, size_t size)
{
    Packing packing = {from, g_string_new(NULL)};
    walk(from, size, pack_piece, &packing);
    pack_piece((char *)from, 0, &packing);
    return g_string_free(packing.runs, FALSE);
}

static void write_changes(char *to, const char *from, size_t size)
{
    if (memcmp(to, from, size) != 0)
        memmove(to, from, size);
}

void sparse_unpack(void *to, const void *packed, size_t size)
{
    sparse_clear(to, size);
    ByteRun run;
    for (const char *at = packed;; at += run.length) {
        memmove(&run, at, sizeof run);
        at += sizeof run;
        if (run.length == 0 || run.offset >= size)
            return;
        write_changes((char *)to + run.offset, at, MIN(run.length, size - run.offset));
    }
}

void sparse_move(void *to, const void *from, size_t size)
{
    if (size <= PIECE) {
        write_changes(to, from, size);
        return;
    }
    g_autofree void *packed = sparse_pack(from, size);
    sparse_unpack(to, packed, size);
}

static gboolean trim_page(char *start, size_t length, G_GNUC_UNUSED void *data)
{
    if (length == (size_t)getpagesize() && walk_by_reading(start, length, stop, NULL))
        madvise(start, length, MADV_DONTNEED);
    return TRUE;
}

void sparse_trim(void *start, size_t size)
{
    walk_touched(start, size, trim_page, NULL);
}
