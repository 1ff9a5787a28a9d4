#include "sim/engines/symbolic/memory.h"

#include <string.h>
#include <sys/mman.h>

#include "sim/engines/instrument/red_zones.h"
#include "sim/support/exhaustion.h"

/* No processor maps these addresses. The gap is beyond the reach of a 32-bit index. */
#define UNBACKED_START ((guintptr)0x1080 << 48)
#define UNBACKED_SIZE ((guintptr)1 << 62)
#define UNBACKED_GAP ((guintptr)1 << 40)

#define ARENA_MOST ((gsize)1 << 43)
enum { ARENA_LEAST = 1 << 24, LARGEST_BACKED = 1 << 26, ARENA_KEPT = 1 << 24, LOW_PAGES = 1 << 16 };
enum { PAGE = 4096, ALIGNMENT = 64, LEAST_MARGIN = 256 };
enum { REUSED_AFTER = 1 << 26, LARGEST_REUSED = PAGE };

typedef struct {
    Block *blocks; /* the latest first */
    Block *buffers[N_BUFFERS];
    Block *stack, *statics;
    guintptr unbacked_used;
} AddressSpace;

static AddressSpace *spaces;
static struct {
    char *start;
    gsize size, used;
    void *freed[LARGEST_REUSED / ALIGNMENT + 1]; /* lists, by the room that a block takes */
} arena;

void memory_prepare(void)
{
    gsize most = MIN(ARENA_MOST, (gsize)exhaustion_address_space() / 4);
    for (gsize size = most; !arena.start && size >= ARENA_LEAST; size /= 2) {
        void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start != MAP_FAILED) {
            madvise(start, size, MADV_NOHUGEPAGE);
            arena.start = start;
            arena.size = size;
        }
    }
    if (!arena.start)
        exhaustion_exit();
}

void memory_begin(int ranks)
{
    spaces = region_take_zeroed(ranks * sizeof *spaces);
    if (arena.used > ARENA_KEPT)
        madvise(arena.start, arena.used, MADV_DONTNEED);
    arena.used = PAGE;
    memset(arena.freed, 0, sizeof arena.freed);
}

static Block *new_block(BlockKind kind, guintptr base, gint64 bytes, ContentKind content)
{
    Block *block = region_take(sizeof *block);
    *block = (Block){.base = base, .kind = kind, .backed = base < UNBACKED_START};
    range_map_init(&block->map, bytes, content_of_kind(content));
    return block;
}

static Block *add_block(AddressSpace *space, BlockKind kind, guintptr base, gint64 bytes)
{
    Block *block = new_block(kind, base, bytes, CONTENT_UNWRITTEN);
    block->next = space->blocks;
    space->blocks = block;
    return block;
}

static guintptr unbacked_address(AddressSpace *space, gsize bytes)
{
    guintptr address = UNBACKED_START + UNBACKED_GAP + space->unbacked_used;
    space->unbacked_used += (bytes / UNBACKED_GAP + 2) * UNBACKED_GAP;
    space->unbacked_used %= UNBACKED_SIZE / 2;
    return address;
}

static gsize room_for(gsize bytes)
{
    /* An index that overshoots should land in the margin and not in the next block. */
    gsize margin = checker.call->loaded ? MAX(LEAST_MARGIN, 2 * bytes) : 1;
    return (bytes + margin + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* A stale pointer is sure to show only while addresses are not reused, so small runs never do. */
static void arena_give(void *address, gsize bytes)
{
    gsize taken = room_for(bytes);
    if (arena.used < REUSED_AFTER || taken > LARGEST_REUSED)
        return;
    *(void **)address = arena.freed[taken / ALIGNMENT];
    arena.freed[taken / ALIGNMENT] = address;
}

/* 0 if the block had better be unbacked. The second half of the arena is kept for small blocks. */
static guintptr arena_address(gsize bytes)
{
    gsize taken = room_for(bytes);
    void **freed = taken <= LARGEST_REUSED ? arena.freed[taken / ALIGNMENT] : NULL;
    if (freed) {
        arena.freed[taken / ALIGNMENT] = *freed;
        return (guintptr)freed;
    }
    if (bytes <= LOW_PAGES && checker.call->loaded && arena.used + taken > arena.size)
        exhaustion_exit();
    if (bytes > LARGEST_BACKED || arena.used + taken > arena.size / (bytes > LOW_PAGES ? 2 : 1))
        return 0;
    arena.used += taken;
    return (guintptr)arena.start + arena.used - taken;
}

Block *memory_add_buffer(int rank, BufferRole role, gint64 elements, MPI_Datatype type)
{
    AddressSpace *space = &spaces[rank];
    gint64 bytes = MAX(elements, 0) * type->extent;
    Block *block = add_block(space, (BlockKind)role, unbacked_address(space, bytes), bytes);
    block->type = type;
    block->ignored = elements == BUFFER_UNUSED;
    return space->buffers[role] = block;
}

Block *memory_buffer(int rank, BufferRole role)
{
    return spaces[rank].buffers[role];
}

Block *memory_allocate(size_t bytes, gboolean unbacked, const void *site)
{
    AddressSpace *space = &spaces[runtime_rank()];
    guintptr address = unbacked ? 0 : arena_address(bytes);
    Block *block = add_block(space, BLOCK_ALLOCATED,
                             address ? address : unbacked_address(space, bytes), bytes);
    block->site = site;
    return block;
}

void memory_release(Block *block)
{
    Block **link = &spaces[runtime_rank()].blocks;
    while (*link != block)
        link = &(*link)->next;
    *link = block->next;
    if (block->sends.first || block->receives.first)
        return; /* requests still point to it */
    if (block->backed)
        arena_give((void *)block->base, block->map.size);
    range_map_clear(&block->map);
    region_give(block, sizeof *block);
}

void memory_zero(void *address, gsize bytes)
{
    char *start = address;
    gsize head = MIN(bytes, -(guintptr)start % LOW_PAGES);
    gsize pages = (bytes - head) / LOW_PAGES * LOW_PAGES;
    memset(start, 0, head);
    if (pages > 0)
        madvise(start + head, pages, MADV_DONTNEED);
    memset(start + head + pages, 0, bytes - head - pages);
}

gboolean memory_is_managed(const void *address)
{
    return (guintptr)address - UNBACKED_START < UNBACKED_SIZE ||
           (guintptr)address - (guintptr)arena.start < arena.size;
}

gboolean memory_is_backed(const void *address)
{
    return (guintptr)address < UNBACKED_START;
}

static gboolean is_mapped(const void *address)
{
    char *page = (char *)address - (guintptr)address % LOW_PAGES;
    gsize within = (guintptr)address % LOW_PAGES / getpagesize() * getpagesize();
    return page && msync(page + within, 1, MS_ASYNC) == 0;
}

Block *memory_find(const void *address)
{
    AddressSpace *space = &spaces[runtime_rank()];
    for (Block *block = space->blocks; block; block = block->next)
        if ((guintptr)address - block->base <= (guintptr)block->map.size)
            return block;
    gboolean on_stack = runtime_on_stack(address);
    if (!on_stack && (memory_is_managed(address) || !is_mapped(address)))
        return NULL;
    Block **block = on_stack ? &space->stack : &space->statics;
    if (!*block)
        *block = new_block(on_stack ? BLOCK_STACK : BLOCK_STATIC, 0, G_MAXINT64, CONTENT_OWN);
    return *block;
}

Block *memory_find_unmanaged(const void *address)
{
    const AddressSpace *space = &spaces[runtime_rank()];
    if (!space->stack && !space->statics)
        return NULL;
    return runtime_on_stack(address) ? space->stack : space->statics;
}

const Block *memory_blocks(int rank)
{
    return spaces[rank].blocks;
}

static const char *describe_range(gint64 start, gint64 end, gint64 unit, const char *noun)
{
    gint64 first = start / unit, last = (end - 1) / unit;
    if (first == last)
        return region_printf("%s %" G_GINT64_FORMAT, noun, first);
    return region_printf("%ss %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, noun, first, last);
}

const char *memory_describe(const Block *block, gint64 start, gint64 end)
{
    if (block->base == 0 && red_zones_find((const void *)start, end - start))
        return region_keep(red_zones_describe((const void *)start, end - start));
    if (block->kind == BLOCK_STACK || block->kind == BLOCK_STATIC)
        return region_printf("%" G_GINT64_FORMAT " bytes of a %s variable", end - start,
                             block->kind == BLOCK_STACK ? "local" : "global");
    if (block->kind == BLOCK_ALLOCATED)
        return region_printf("%s of the %" G_GINT64_FORMAT "-byte block allocated at %s",
                             describe_range(start, end, 1, "byte"), block->map.size,
                             checker_site(block->site));

    const char *name = expectation_buffer_name(checker.call, (BufferRole)block->kind);
    if (block->is_input && block->kind != BUFFER_SEND)
        name = region_printf("%s, which is input on the root", name);
    if (block->ignored)
        return region_printf("its %s, an argument that MPI ignores on this rank", name);
    MPI_Datatype type = block->type;
    gint64 from = start % type->extent, to = (end - 1) % type->extent + 1;
    if (start >= 0 && from <= type->offset && to >= type->offset + type->true_extent)
        return region_printf("%s of its %" G_GINT64_FORMAT "-element %s",
                             describe_range(start, end, type->extent, "element"),
                             block->map.size / type->extent, name);
    return region_printf("%s of its %" G_GINT64_FORMAT "-byte %s",
                         describe_range(start, end, 1, "byte"), block->map.size, name);
}

const char *memory_describe_stray(const void *address, gint64 bytes)
{
    if ((guintptr)address < LOW_PAGES)
        return checker.call->in_place && (guintptr)address % 2
                   ? "MPI_IN_PLACE as if it were a buffer"
                   : "memory through a null pointer";
    const Block *nearest = NULL;
    gint64 nearest_start = 0;
    guint64 least = G_MAXUINT64;
    for (const Block *block = spaces[runtime_rank()].blocks; block; block = block->next) {
        gint64 start = (gint64)((guintptr)address - block->base);
        guint64 distance = start < 0 ? -(guint64)start : (guint64)MAX(start - block->map.size, 0);
        guint64 reach =
            block->backed ? (guint64)MAX(LEAST_MARGIN / 2, block->map.size) : UNBACKED_GAP / 2;
        if (distance < least && distance <= reach) {
            least = distance;
            nearest = block;
            nearest_start = start;
        }
    }
    if (nearest)
        return memory_describe(nearest, nearest_start, nearest_start + bytes);
    return region_printf("%" G_GINT64_FORMAT " bytes outside its buffers and allocations: freed "
                         "memory, another rank's, or a wild pointer",
                         bytes);
}
