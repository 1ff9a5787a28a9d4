#include "sim/engines/symbolic/local.h"

#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#include "sim/engines/instrument/red_zones.h"
#include "sim/engines/symbolic/budget.h"
#include "sim/engines/symbolic/statuses.h"

/* Above any buffer of 2^22 ranks with 2^31 elements each: only an overflow asks for more. */
#define MOST_BYTES ((size_t)1 << 59)

/* Small blocks start with a pattern, so that a run does not depend on those before it. */
enum { MOST_POISONED = 1024, POISON = 0xa5 };

static void check_size(size_t bytes, const char *verb, const void *site)
{
    if (bytes > MOST_BYTES)
        CHECKER_STOP(FAULT_BAD_ARGUMENT, "at %s %s %" G_GINT64_FORMAT " bytes", checker_site(site),
                     verb, (gint64)bytes);
}

static Access bytes_access(const char *verb, const void *address, size_t bytes, const void *site)
{
    check_size(bytes, verb, site);
    return (Access){
        .verb = verb, .site = site, .address = address, .bytes = (gint64)bytes, .type = MPI_BYTE};
}

void *local_allocate(size_t bytes, Allocation how, const void *site)
{
    check_size(bytes, "allocates", site);
    Block *block = memory_allocate(bytes, how == ALLOCATE_UNBACKED, site);
    void *address = (void *)block->base;
    if (how == ALLOCATE_ZEROED && bytes > 0) {
        range_map_set(&block->map, 0, block->map.size, content_of_kind(CONTENT_ZERO));
        if (block->backed)
            memory_zero(address, bytes);
    } else if (block->backed && checker.call->loaded && bytes <= MOST_POISONED) {
        memset(address, POISON, bytes);
    }
    return address;
}

static Block *require_allocation(void *address, const void *site)
{
    Block *block = memory_find(address);
    if (block && block->kind == BLOCK_ALLOCATED && block->base == (guintptr)address)
        return block;
    CHECKER_STOP(FAULT_CRASH, "at %s frees %s", checker_site(site),
                 block ? region_printf("a pointer to %s, which no allocation returned",
                                       memory_describe(block, (guintptr)address - block->base,
                                                       (guintptr)address - block->base + 1))
                       : "memory that it has freed already or never allocated");
}

/* Such as what strdup() returns. */
static gboolean is_from_libc(const void *address)
{
    return !memory_is_managed(address) && !runtime_on_stack(address) && address != MPI_IN_PLACE;
}

void local_free(void *address, const void *site)
{
    if (is_from_libc(address)) {
        free(address);
        return;
    }
    Block *block = require_allocation(address, site);
    if (block->map.size > 0 && (block->sends.first || block->receives.first)) {
        Access access = bytes_access("frees", address, block->map.size, site);
        access_require(&access);
        access_write(&access, NULL);
    }
    memory_release(block);
}

void *local_reallocate(void *address, size_t bytes, const void *site)
{
    if (address && is_from_libc(address))
        return realloc(address, bytes);
    if (!address)
        return local_allocate(bytes, ALLOCATE_PLAIN, site);
    size_t kept = MIN(bytes, (size_t)require_allocation(address, site)->map.size);
    void *moved = bytes > 0 ? local_allocate(bytes, ALLOCATE_PLAIN, site) : NULL;
    if (moved)
        local_copy(moved, address, kept, FALSE, site);
    local_free(address, site);
    return moved;
}

void local_copy(void *to, const void *from, size_t bytes, gboolean may_overlap, const void *site)
{
    if (bytes == 0)
        return;
    budget_spend(COST_OF_MESSAGE);
    statuses_note_store(to, bytes);
    Access source = bytes_access("copies from", from, bytes, site);
    Access target = bytes_access("copies to", to, bytes, site);
    access_require(&source);
    access_require(&target);
    if (!may_overlap)
        access_check_overlap(&source, &target, "memcpy");
    access_read(&source, NULL);
    access_write(&target, NULL);
    if (to == from)
        return;

    SymbolicPayload *payload = symbolic_payload_read(&source);
    symbolic_payload_write(payload, &target);
    /* What looks unwritten may hold requests, which MPI stores unseen. */
    gboolean has_real_bytes = (payload->kinds & ((1U << CONTENT_OPAQUE) - 1)) != 0;
    if (has_real_bytes && target.block->backed && source.block->backed)
        memmove(to, from, bytes);
    else if (symbolic_payload_has(payload, CONTENT_ZERO) && target.block->backed)
        memset(to, 0, bytes);
    symbolic_payload_free(payload);
}

void local_fill(void *to, int value, size_t bytes, const void *site)
{
    if (bytes == 0)
        return;
    budget_spend(COST_OF_MESSAGE);
    statuses_note_store(to, bytes);
    Access target = bytes_access("fills", to, bytes, site);
    access_require(&target);
    access_write(&target, NULL);
    symbolic_payload_put(&target, 0, target.bytes,
                         content_of_kind(value == 0 ? CONTENT_ZERO : CONTENT_OWN));
    if (target.block->backed && value == 0 && memory_is_managed(to))
        memory_zero(to, bytes);
    else if (target.block->backed)
        memset(to, value, bytes);
}

static gboolean holds_payload(const Access *access)
{
    const RangeMap *map = &access->block->map;
    if (!access->block->backed)
        return access->start < map->size;
    for (int i = range_map_find(map, access->start);
         i < map->length && map->ranges[i].start < access->end; i++)
        if (content_is_symbolic(&map->ranges[i].content))
            return access->start < map->size;
    return FALSE;
}

static gboolean holds_only_own(const Access *access)
{
    const RangeMap *map = &access->block->map;
    int index = range_map_find(map, access->start);
    return map->ranges[index].content.kind == CONTENT_OWN &&
           range_map_end(map, index) >= access->end;
}

/* Most of these are to variables that no MPI call has ever seen. */
static gboolean is_tracked(const void *address, size_t bytes)
{
    return bytes > 0 && (memory_is_managed(address) || memory_find_unmanaged(address) ||
                         red_zones_find(address, bytes));
}

/* Code that looks at the payload often assumes its type, so that comes before the bounds. */
G_NORETURN static void stop_undecided(const Access *access)
{
    CHECKER_STOP(FINDING_UNDECIDED, "at %s works on the payload itself: it %s %s",
                 checker_site(access->site), access->verb, access_describe(access));
}

void local_load(const void *address, size_t bytes, const void *site)
{
    if (runtime_on_stack(address))
        statuses_note_load(address, bytes, site);
    if (!is_tracked(address, bytes))
        return;
    Access access = bytes_access("reads", address, bytes, site);
    gboolean inside = access_locate(&access);
    if (access.block && holds_payload(&access) && (inside || access.block->base))
        stop_undecided(&access);
    if (!inside)
        access_require(&access);
    g_assert(access.block);
    access_read(&access, NULL);
    if (access.block->kind == BLOCK_ALLOCATED) {
        budget_spend(COST_OF_ACCESS);
        statuses_note_load(address, bytes, site);
    }
    /* A store to the same bytes may follow unreported, as in `i++`. */
    access_watch_sends(&access);
    if (!holds_only_own(&access))
        symbolic_payload_put(&access, 0, access.bytes, content_of_kind(CONTENT_OWN));
}

static void store_tracked(const void *address, size_t bytes, const void *site)
{
    Access access = bytes_access("writes", address, bytes, site);
    gboolean inside = access_locate(&access);
    if (inside && access.block->is_input)
        CHECKER_STOP(FAULT_INPUT_MODIFIED, "at %s writes %s", checker_site(site),
                     access_describe(&access));
    if (access.block && !access.block->backed && holds_payload(&access))
        stop_undecided(&access);
    if (!inside)
        access_require(&access);
    access_write(&access, NULL);
    symbolic_payload_put(&access, 0, access.bytes, content_of_kind(CONTENT_OWN));
    if (access.block->kind == BLOCK_ALLOCATED)
        budget_spend(COST_OF_ACCESS);
}

void local_store(const void *address, size_t bytes, const void *site)
{
    statuses_note_store(address, bytes);
    if (is_tracked(address, bytes))
        store_tracked(address, bytes, site);
}

void local_bookkeep(const void *address, size_t bytes, gboolean stores, const void *site)
{
    /* A built-in never sends what MPI gave it. */
    gboolean marks = stores && checker.call->loaded;
    if (!(marks ? is_tracked(address, bytes)
                : memory_is_managed(address) || red_zones_find(address, bytes)))
        return;
    Access access = bytes_access(stores ? "has MPI store a result in" : "has MPI read arguments in",
                                 address, bytes, site);
    access_require(&access);
    if (!stores && holds_payload(&access))
        stop_undecided(&access);
    if (marks)
        store_tracked(address, bytes, site);
}

void local_leave_frame(const void *function, const void *frame, const void *site)
{
    statuses_leave_frame(frame);
    Block *stack = memory_find_unmanaged(frame);
    if (stack && stack->map.length > 1 && _Unwind_FindEnclosingFunction((void *)site) == function)
        range_map_set(&stack->map, 0, (gint64)(guintptr)frame, content_of_kind(CONTENT_OWN));
}
