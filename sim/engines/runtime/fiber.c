#include "sim/engines/runtime/fiber.h"

#include <sys/mman.h>

#include "sim/engines/instrument/red_zones.h"
#include "sim/engines/runtime/arena.h"
#include "sim/engines/runtime/runtime.h"
#include "sim/support/exhaustion.h"

/* Boost.Context's switch has C linkage, but only a C++ header. */
typedef struct {
    void *from;
    void *data;
} ContextSwitch;
ContextSwitch jump_fcontext(void *to, void *data);
void *make_fcontext(void *top, size_t size, void (*entry)(ContextSwitch));

#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define UNPOISON __asan_unpoison_memory_region
#define START_SWITCH __sanitizer_start_switch_fiber
#define FINISH_SWITCH __sanitizer_finish_switch_fiber
#else
#define UNPOISON(start, size) ((void)0)
#define START_SWITCH(fake_stack, bottom, size) ((void)(fake_stack))
#define FINISH_SWITCH(fake_stack, bottom, size) ((void)(fake_stack))
#endif

#define STACK_BYTES ((size_t)FIBER_STACK_MEGABYTES << 20)
/* Wide enough that one large local array does not step over it. */
#define MOST_GUARD_BYTES ((size_t)256 << 20)

enum { CACHE_LINE = 64, FINE_CLASSES = 64, N_CLASSES = FINE_CLASSES + 32 };

/* Where a suspended fiber's part of the stack is kept. */
typedef struct Copy {
    struct Copy *next_free;
    guint32 capacity, size_class;
    char bytes[];
} Copy;

/* Those who enter a fiber on it are its scheduler. */
typedef struct {
    char *bottom, *top;
    size_t guard_bytes;
    void (*body)(void);
    Fiber *occupant; /* whose frames are on the stack now; they are saved only to make room */
    void *scheduler;
    const void *scheduler_bottom;
    size_t scheduler_size;
    void *scheduler_fake_stack;
} SharedStack;

static struct {
    SharedStack outer, inner;
    gboolean has_red_zones; /* which then move with a fiber's frames */
    Arena arena;
    Copy *free_copies[N_CLASSES];
} fibers;

G_GNUC_NO_INLINE static void map_stack(SharedStack *stack)
{
    /* In whole megabytes, and modest under a limit on addresses. */
    stack->guard_bytes = MIN(MOST_GUARD_BYTES, (size_t)exhaustion_address_space() >> 24 << 20);
    char *guard = mmap(NULL, stack->guard_bytes + STACK_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (guard == MAP_FAILED ||
        mprotect(guard + stack->guard_bytes, STACK_BYTES, PROT_READ | PROT_WRITE))
        exhaustion_exit();
    stack->bottom = guard + stack->guard_bytes;
    stack->top = stack->bottom + STACK_BYTES;
}

void fibers_reset(void (*body)(void))
{
    const SharedStack *outer = &fibers.outer;
    if (outer->occupant)
        UNPOISON(outer->occupant->context, outer->top - outer->occupant->context);
    if (fibers.inner.occupant)
        UNPOISON(fibers.inner.bottom, STACK_BYTES);
    if (outer->occupant)
        red_zones_allow(outer->occupant->context, outer->top);
    if (fibers.inner.occupant)
        red_zones_allow(fibers.inner.bottom, fibers.inner.top);
    fibers.has_red_zones = red_zones_shadow(NULL) != NULL;
    fibers.outer.occupant = fibers.inner.occupant = NULL;
    fibers.outer.body = body;
    arena_reset(&fibers.arena);
    memset(fibers.free_copies, 0, sizeof fibers.free_copies);
}

static Copy *copy_of(const Fiber *fiber)
{
    return (Copy *)fiber->saved;
}

static void drop_copy(Fiber *fiber)
{
    Copy *copy = copy_of(fiber);
    if (!copy)
        return;
    copy->next_free = fibers.free_copies[copy->size_class];
    fibers.free_copies[copy->size_class] = copy;
    fiber->saved = NULL;
}

/* Sizes go up by cache lines to 4 KiB, and then double. */
G_GNUC_NO_INLINE static void enlarge_copy(Fiber *fiber, size_t size)
{
    size_t lines = (sizeof(Copy) + size + CACHE_LINE - 1) / CACHE_LINE;
    size_t size_class = lines;
    if (lines > FINE_CLASSES) {
        size_class = FINE_CLASSES + g_bit_storage(lines - 1);
        lines = (size_t)1 << g_bit_storage(lines - 1);
    }
    drop_copy(fiber);
    Copy *copy = fibers.free_copies[size_class];
    if (copy)
        fibers.free_copies[size_class] = copy->next_free;
    else
        copy = arena_take(&fibers.arena, lines * CACHE_LINE);
    copy->capacity = lines * CACHE_LINE - sizeof(Copy);
    copy->size_class = size_class;
    fiber->saved = (char *)copy;
}

static inline void save(const SharedStack *stack, Fiber *fiber)
{
    size_t size = stack->top - fiber->context;
    /* Ranks deepen together, so few take over an outgrown copy: leave room to outgrow fewer. */
    size_t room = fibers.has_red_zones ? size + size / RED_ZONES_GRAIN : size;
    if (!fiber->saved || copy_of(fiber)->capacity < room)
        enlarge_copy(fiber, fiber->saved ? room + room / 4 : room);
    UNPOISON(fiber->context, size);
    memcpy(copy_of(fiber)->bytes, fiber->context, size);
    if (G_UNLIKELY(fibers.has_red_zones)) {
        memcpy(copy_of(fiber)->bytes + size, red_zones_shadow(fiber->context), room - size);
        red_zones_allow(fiber->context, stack->top);
    }
}

static inline void restore(const SharedStack *stack, const Fiber *fiber)
{
    size_t size = stack->top - fiber->context;
    memcpy(fiber->context, copy_of(fiber)->bytes, size);
    if (G_UNLIKELY(fibers.has_red_zones))
        memcpy(red_zones_shadow(fiber->context), copy_of(fiber)->bytes + size,
               size / RED_ZONES_GRAIN);
}

static void begin(ContextSwitch transfer)
{
    SharedStack *stack = transfer.data;
    FINISH_SWITCH(NULL, &stack->scheduler_bottom, &stack->scheduler_size);
    stack->scheduler = transfer.from;
    stack->body();
    START_SWITCH(NULL, stack->scheduler_bottom, stack->scheduler_size);
    jump_fcontext(stack->scheduler, stack);
}

G_ALWAYS_INLINE static inline void load(SharedStack *stack, Fiber *fiber)
{
    if (stack->occupant == fiber)
        return;
    if (stack->occupant)
        save(stack, stack->occupant);
    else if (!stack->top)
        map_stack(stack);
    stack->occupant = fiber;
    if (fiber->context)
        restore(stack, fiber);
    else
        fiber->context = make_fcontext(stack->top, STACK_BYTES, begin);
}

static inline void enter(SharedStack *stack, Fiber *fiber)
{
    START_SWITCH(&stack->scheduler_fake_stack, stack->bottom, STACK_BYTES);
    ContextSwitch back = jump_fcontext(fiber->context, stack);
    FINISH_SWITCH(stack->scheduler_fake_stack, NULL, NULL);

    gboolean returned = back.data != NULL;
    fiber->context = back.from;
    if (returned) {
        UNPOISON(fiber->context, stack->top - fiber->context);
        drop_copy(fiber);
        fiber->context = NULL;
        stack->occupant = NULL;
    }
}

static inline void yield(SharedStack *stack)
{
    void *fake_stack = NULL;
    START_SWITCH(&fake_stack, stack->scheduler_bottom, stack->scheduler_size);
    stack->scheduler = jump_fcontext(stack->scheduler, NULL).from;
    FINISH_SWITCH(fake_stack, NULL, NULL);
}

void fiber_load(Fiber *fiber)
{
    load(&fibers.outer, fiber);
}

void fiber_enter(Fiber *fiber)
{
    enter(&fibers.outer, fiber);
}

void fiber_yield(void)
{
    yield(&fibers.outer);
}

void inner_fiber_enter(Fiber *fiber, void (*body)(void))
{
    fibers.inner.body = body;
    load(&fibers.inner, fiber);
    enter(&fibers.inner, fiber);
}

void inner_fiber_yield(void)
{
    yield(&fibers.inner);
}

void fiber_prefetch(const Fiber *fiber)
{
    if (!fiber->saved)
        return;
    size_t size =
        MIN(sizeof(Copy) + (size_t)(fibers.outer.top - fiber->context), 16 * (size_t)CACHE_LINE);
    for (const char *line = fiber->saved, *end = line + size; line < end; line += CACHE_LINE)
        __builtin_prefetch(line);
}

void fiber_begin_escape(void)
{
    START_SWITCH(NULL, fibers.outer.scheduler_bottom, fibers.outer.scheduler_size);
}

void fiber_end_escape(void)
{
    FINISH_SWITCH(fibers.outer.scheduler_fake_stack, NULL, NULL);
    UNPOISON(fibers.outer.bottom, STACK_BYTES);
    red_zones_allow(fibers.outer.bottom, fibers.outer.top);
    fibers.outer.occupant->context = NULL;
    fibers.outer.occupant = NULL;
}

gboolean fiber_stack_holds(const void *address)
{
    return (guintptr)address - (guintptr)fibers.outer.bottom < STACK_BYTES && fibers.outer.bottom;
}

gboolean fiber_guard_holds(const void *address)
{
    return (guintptr)fibers.outer.bottom - 1 - (guintptr)address < fibers.outer.guard_bytes;
}
