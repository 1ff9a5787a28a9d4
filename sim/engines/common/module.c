#include "sim/engines/common/module.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <glib/gstdio.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/engines/common/sparse.h"
#include "sim/support/exhaustion.h"

enum {
    MOST_BYTES_TO_SWAP = 32 << 10,
    MOST_BYTES_TO_COMPARE = 256 << 10,
    MOST_COPIES = 8192, /* each takes four of a process's 65,530 mappings */
    MOST_FRAMES = 48
};
#define MOST_BYTES_OF_ALL_RANKS ((gsize)4 << 30)

typedef void (*Initializer)(void);

typedef struct {
    void *handle;
    char *base;
    char *initial; /* the globals that do not start as zeros */
    gboolean was_used;
} Copy;

/* Offsets from a copy's base. */
typedef struct {
    size_t start, end;
} Part;

static struct {
    GArray *copies;
    Part globals, initializers, library_code;
    size_t zeros_start; /* in the globals */
    size_t file_bytes;  /* without the debugging information */
    const ElfW(Phdr) * thread_locals;

    /* The case. */
    int ranks;
    gboolean has_copies;
    guint8 *has_entered; /* by rank */
    char *saved;         /* the globals of each rank that is swapped out */
    int occupant;
} module;

gboolean module_swaps;

static Copy *copy_of(int rank)
{
    return &g_array_index(module.copies, Copy, module.has_copies ? rank : 0);
}

static size_t globals_size(void)
{
    return module.globals.end - module.globals.start;
}

gboolean module_has_globals(void)
{
    return globals_size() > 0 || module.thread_locals;
}

gboolean module_has_thread_locals(void)
{
    return module.thread_locals != NULL;
}

const void *module_symbol(const char *name)
{
    return dlsym(copy_of(0)->handle, name);
}

/* The names are those of sim/tools/load/link.c. */
static Part part_between(const char *start, const char *end)
{
    const char *base = copy_of(0)->base;
    return (Part){(const char *)module_symbol(start) - base,
                  (const char *)module_symbol(end) - base};
}

/* The globals are what stays writable once the module is relocated. */
static void survey(void)
{
    const char *base = copy_of(0)->base;
    const ElfW(Ehdr) *header = (const void *)base;
    const ElfW(Phdr) *segments = (const void *)(base + header->e_phoff);
    size_t read_only_end = 0;
    for (const ElfW(Phdr) *each = segments; each < segments + header->e_phnum; each++) {
        if (each->p_type == PT_TLS)
            module.thread_locals = each;
        if (each->p_type == PT_GNU_RELRO)
            read_only_end = each->p_vaddr + each->p_memsz;
        if (each->p_type != PT_LOAD)
            continue;
        module.globals = (Part){each->p_vaddr, each->p_vaddr + each->p_memsz};
        module.zeros_start = each->p_vaddr + each->p_filesz;
        module.file_bytes = each->p_offset + each->p_filesz;
    }
    module.globals.start = CLAMP(read_only_end, module.globals.start, module.globals.end);
    module.zeros_start = MAX(module.zeros_start, module.globals.start) - module.globals.start;
    module.initializers = part_between("collsim_initializers", "collsim_initializers_end");
    module.library_code = part_between("collsim_library_code", "collsim_library_code_end");
}

static void initialize(const Copy *copy)
{
    for (size_t at = module.initializers.start; at < module.initializers.end; at += sizeof(void *))
        (*(const Initializer *)(copy->base + at))();
}

static gboolean add_copy(const char *path, GError **error)
{
    Copy copy = {.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    struct link_map *object = NULL;
    if (!copy.handle || dlinfo(copy.handle, RTLD_DI_LINKMAP, &object) != 0)
        return fail_input(error, "cannot load the compiled files: %s", dlerror());
    copy.base = (char *)object->l_addr;
    g_array_append_val(module.copies, copy);
    if (module.copies->len == 1)
        survey();
    g_array_index(module.copies, Copy, module.copies->len - 1).initial =
        g_memdup2(copy.base + module.globals.start, module.zeros_start);
    if (!module_has_globals())
        initialize(&copy);
    return TRUE;
}

/* The dynamic linker loads one file only once. */
static gboolean add_copies(const char *path, int ranks, GError **error)
{
    g_autofree char *content = files_read(path, NULL, error);
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    gboolean added = content != NULL;
    while (added && (int)module.copies->len < ranks) {
        g_autofree char *twin =
            g_strdup_printf("%s/%u-XXXXXX-%s", folder, module.copies->len, name);
        int file = g_mkstemp(twin);
        added = file >= 0 && write(file, content, module.file_bytes) == (ssize_t)module.file_bytes
                    ? add_copy(twin, error)
                    : fail_input(error, "cannot write in %s", folder);
        close(file);
        g_unlink(twin);
    }
    return added;
}

static gboolean refuse(int ranks, gsize most_ranks, const char *advice, GError **error)
{
    g_autofree char *size = g_format_size_full(
        globals_size() + (module.thread_locals ? module.thread_locals->p_memsz : 0),
        G_FORMAT_SIZE_IEC_UNITS);
    return fail_input(error,
                      "the loaded files have %s of writable globals, and each rank needs its own: "
                      "that allows up to %zu ranks, not %d; %s",
                      size, most_ranks, ranks, advice);
}

gboolean module_prepare(const char *path, int ranks, gboolean take_turns, GError **error)
{
    if (!module.copies)
        module.copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    if (module.copies->len == 0 && !add_copy(path, error))
        return FALSE;
    if (!module_has_globals())
        return TRUE;
    gsize most_copies = MIN(MOST_COPIES, MOST_BYTES_OF_ALL_RANKS / (2 * module.zeros_start + 1));
    gsize most_swapped =
        take_turns && !module.thread_locals ? MOST_BYTES_OF_ALL_RANKS / globals_size() : 0;
    if ((gsize)ranks > MAX(most_copies, most_swapped))
        return refuse(ranks, MAX(most_copies, most_swapped),
                      take_turns ? "make tables const, and take scratch from malloc"
                                 : "the other engines allow more",
                      error);
    module.ranks = ranks;
    module.has_copies = (gsize)ranks > most_swapped ||
                        (globals_size() > MOST_BYTES_TO_SWAP && (gsize)ranks <= most_copies);
    g_free(module.has_entered);
    g_free(module.saved);
    module.has_entered = g_malloc0(ranks);
    gsize saved_bytes = module.has_copies ? 1 : ranks * globals_size();
    module.saved = exhaustion_check(g_try_malloc(saved_bytes), saved_bytes);
    return !module.has_copies || (int)module.copies->len >= ranks || add_copies(path, ranks, error);
}

void module_begin_run(int ranks)
{
    module_swaps = ranks == module.ranks && !module.has_copies;
    module.occupant = -1;
    if (module.has_entered)
        memset(module.has_entered, 0, module.ranks);
}

void module_swap_in(int rank)
{
    if (rank == module.occupant)
        return;
    char *live = copy_of(0)->base + module.globals.start;
    size_t size = globals_size();
    if (module.occupant >= 0)
        memcpy(module.saved + module.occupant * size, live, size);
    if (module.has_entered[rank])
        memcpy(live, module.saved + rank * size, size);
    module.occupant = rank;
}

/* Whole pages are given back, so that a large array costs only what is used of it. */
static void clear(char *start, size_t size)
{
    size_t page = getpagesize(), head = MIN(size, -(guintptr)start % page);
    size_t whole = size > MOST_BYTES_TO_SWAP ? (size - head) / page * page : 0;
    memset(start, 0, head);
    if (whole > 0)
        madvise(start + head, whole, MADV_DONTNEED);
    memset(start + head + whole, 0, size - head - whole);
}

static void restore(const Copy *copy)
{
    char *globals = copy->base + module.globals.start, *locals = NULL;
    if (copy->initial)
        memcpy(globals, copy->initial, module.zeros_start);
    clear(globals + module.zeros_start, globals_size() - module.zeros_start);
    if (module.thread_locals && dlinfo(copy->handle, RTLD_DI_TLS_DATA, &locals) == 0 && locals) {
        memset(locals, 0, module.thread_locals->p_memsz);
        memcpy(locals, copy->base + module.thread_locals->p_vaddr, module.thread_locals->p_filesz);
    }
}

const void *module_enter(int rank, const void *symbol)
{
    if (!module_has_globals())
        return symbol;
    Copy *copy = copy_of(rank);
    if (!module.has_entered[rank]) {
        module.has_entered[rank] = TRUE;
        if (copy->was_used)
            restore(copy);
        copy->was_used = TRUE;
        initialize(copy);
    }
    return copy->base + ((const char *)symbol - copy_of(0)->base);
}

const void *module_globals(int rank, size_t *size)
{
    *size = globals_size();
    return module_swaps && rank != module.occupant ? module.saved + rank * *size
                                                   : copy_of(rank)->base + module.globals.start;
}

gboolean module_changed_globals(int rank)
{
    size_t size, given = module.zeros_start;
    const char *globals = module_globals(rank, &size);
    return module.thread_locals || size > MOST_BYTES_TO_COMPARE ||
           (given > 0 && memcmp(globals, copy_of(rank)->initial, given) != 0) ||
           (size > given && !sparse_is_zero(globals + given, size - given));
}

static gboolean is_library_code(int rank, const void *address)
{
    size_t offset = (guintptr)address - (guintptr)copy_of(rank)->base;
    return module.library_code.start < offset && offset <= module.library_code.end;
}

const void *module_user_site(int rank, const void *site)
{
    if (module.library_code.start == module.library_code.end || rank < 0 ||
        (module.has_copies && rank >= module.ranks) || !is_library_code(rank, site))
        return site;
    void *frames[MOST_FRAMES];
    int length = backtrace(frames, MOST_FRAMES), at = 0;
    while (at < length && frames[at] != site)
        at++;
    while (at < length && is_library_code(rank, frames[at]))
        at++;
    return at < length ? frames[at] : site;
}
