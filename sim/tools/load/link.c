#include "sim/tools/load/link.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/findings/site.h"
#include "sim/tools/load/instrumentation.h"
#include "sim/tools/load/programs.h"

/* Static initialisers are kept from the dynamic linker, as each rank runs them; priorities below
 * 100 are the compiler's own. What it puts among the variables but never writes joins them, so that
 * it does not count as a global. */
static const char script[] =
    "VERSION { { global: collsim_*; local: *; }; }\n"
    "SECTIONS { .collsim_library_code : {\n"
    "  collsim_library_code = .;\n"
    "  *(.text._ZSt* .text._ZNSt* .text._ZNKSt* .text._ZNSa* .text._ZN9__gnu_cxx*)\n"
    "  collsim_library_code_end = .;\n"
    "} } INSERT AFTER .text;\n"
    "SECTIONS { .collsim_initializers : ALIGN(8) {\n"
    "  collsim_initializers = .;\n"
    "  KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*[1-9]??*))) KEEP(*(.init_array))\n"
    "  collsim_initializers_end = .;\n"
    "  *(.data*.DW.ref.* .data*.LASAN* .bss._ZStL8__ioinit .fini_array .fini_array.*)\n"
    "} } INSERT AFTER .data.rel.ro;\n";

/* In place of the start files, which have globals. A rank never exits, so nothing is destroyed. */
static const char start_files[] =
    "__attribute__((visibility(\"hidden\"))) void *const __dso_handle = 0;\n"
    "int __cxa_atexit(void (*destroy)(void *), void *object, void *module) { return 0; }\n"
    "int __cxa_thread_atexit(void (*destroy)(void *), void *object, void *module) { return 0; }\n";

/* A loop that polls often backs off for a moment, which over a sweep would add up to hours. */
static const char no_naps[] =
    "#include <time.h>\n"
    "__attribute__((weak)) int nanosleep(const struct timespec *time, struct timespec *left)\n"
    "{ return time->tv_sec == 0 && time->tv_nsec <= 1000000 ? 0\n"
    "  : -(clock_nanosleep(CLOCK_MONOTONIC, 0, time, left) != 0); }\n"
    "__attribute__((weak)) int usleep(unsigned us)\n"
    "{ return nanosleep(&(struct timespec){us / 1000000, us % 1000000 * 1000}, 0); }\n";

static const char *const hooked[] = {"malloc", "calloc",  "realloc", "free",
                                     "memcpy", "memmove", NULL};
static const char *const hooked_in_checks[] = {"memset", "memcmp", "aligned_alloc",
                                               "posix_memalign", NULL};

/* A file may define an MPI call on top of PMPI_ calls, which are the engine's MPI_ calls. */
static char *new_name(const Build *build, const GArray *sources, const Source *source,
                      const char *name, gboolean is_undefined)
{
    if (g_str_has_prefix(name, "MPI_") && sources_define(sources, name))
        return g_strconcat("users_", name, NULL);
    if (is_undefined && g_str_has_prefix(name, "PMPI_") && !sources_define(sources, name))
        return g_strdup(name + 1);
    gboolean is_hooked = g_strv_contains(hooked, name) ||
                         (build->is_checked && g_strv_contains(hooked_in_checks, name));
    return is_undefined && is_hooked && language_of(source->path) == LANGUAGE_CXX
               ? g_strconcat("collsim_", name, NULL)
               : NULL;
}

/* --wrap sends the instrumentation's calls to sim/engines/instrument/watcher.c. */
static gboolean add_source(GStrvBuilder *linker, const Build *build, const GArray *sources,
                           const Source *source, GError **error)
{
    g_autoptr(GHashTable) symbols = symbols_read(source->object, error);
    if (!symbols)
        return FALSE;
    g_autoptr(GStrvBuilder) renamer = g_strv_builder_new();
    g_strv_builder_add_many(renamer, "objcopy", source->object, NULL);
    gboolean renames = FALSE;
    GHashTableIter each;
    g_hash_table_iter_init(&each, symbols);
    for (gpointer name, kind; g_hash_table_iter_next(&each, &name, &kind);) {
        gboolean is_undefined = kind == GINT_TO_POINTER(SYMBOL_UNDEFINED);
        g_autofree char *renamed = new_name(build, sources, source, name, is_undefined);
        g_autofree char *option =
            renamed ? g_strdup_printf("--redefine-sym=%s=%s", (char *)name, renamed)
                    : g_strconcat("-Wl,--wrap=", name, NULL);
        if (renamed || (is_undefined && build->is_checked && instrumentation_wraps(name)))
            g_strv_builder_add(renamed ? renamer : linker, option);
        renames |= renamed != NULL;
    }
    g_strv_builder_add(linker, source->object);
    return !renames || program_run(renamer, "", FALSE, error);
}

static gboolean add_own(GStrvBuilder *linker, const Build *build, Language language,
                        const char *text, GError **error)
{
    g_autofree char *object = g_strdup_printf("%s/own-%d.o", build->folder, language);
    g_strv_builder_add(linker, object);
    return build_compile_own(build, language, text, object, error);
}

static char *store(const Build *build, const char *linked, GError **error)
{
    gsize length = 0;
    g_autofree char *content = files_read(linked, &length, error);
    if (!content)
        return NULL;
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (void *)content, length);
    g_autofree char *modules = g_path_get_dirname(build->folder);
    g_autofree char *module = g_strdup_printf("%s/%.32s" SITE_MODULE_SUFFIX, modules, digest);
    if (g_rename(linked, module) != 0)
        return fail_input(error, "cannot write %s: %s", module, g_strerror(errno)), NULL;
    return g_steal_pointer(&module);
}

char *link_module(const Build *build, const GArray *sources, const char *text, GError **error)
{
    Language language = LANGUAGE_C;
    for (guint i = 0; i < sources->len; i++)
        language = MAX(language, language_of(g_array_index(sources, Source, i).path));
    g_autofree char *linked = g_build_filename(build->folder, "module", NULL);
    g_autofree char *script_file = build_write(build, "module.ld", script, error);
    g_autofree char *own =
        g_strconcat(text, start_files, build->engine == ENGINE_SYMBOLIC ? no_naps : "", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, language_compiler(language), "-shared", "-nostartfiles", "-o",
                            linked, "-T", script_file, NULL);
    if (!script_file || !add_own(words, build, LANGUAGE_C, own, error) ||
        (language == LANGUAGE_CXX &&
         !add_own(words, build, language, "#include <sim/tools/load/cxx_support.h>", error)))
        return NULL;
    for (guint i = 0; i < sources->len; i++)
        if (!add_source(words, build, sources, &g_array_index(sources, Source, i), error))
            return NULL;
    g_strv_builder_addv(words, (const char **)build->flags);
    g_strv_builder_add_many(words, "-lm", "-fuse-ld=bfd",
                            "-Wl,--gc-sections,-z,now,-z,relro,-z,noseparate-code", NULL);
    return program_run(words, "", FALSE, error) ? store(build, linked, error) : NULL;
}
