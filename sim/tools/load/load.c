#include "sim/tools/load/load.h"

#include <dlfcn.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/support/note.h"
#include "sim/tools/load/adapter.h"
#include "sim/tools/load/compile.h"

typedef struct {
    char *path, *object;
    GHashTable *symbols;
} Source;

static void source_clear(Source *source)
{
    g_free(source->path);
    g_free(source->object);
    g_clear_pointer(&source->symbols, g_hash_table_unref);
}

static void warn_of_globals(const Source *source)
{
    g_autoptr(GPtrArray) names = build_symbols_of_kind(source->symbols, SYMBOL_WRITABLE);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        /* The compiler numbers a function's static variables, and has some of its own. */
        if (!g_str_has_prefix(name, "__") && *name != '.')
            g_string_append_printf(list, "%s%.*s", list->len ? ", " : "", (int)strcspn(name, "."),
                                   name);
    }
    if (list->len > 0)
        note("warning: %s has writable globals, which all simulated ranks share: %s", source->path,
             list->str);
}

static gboolean add_source(GArray *sources, const Build *build, const char *path, GError **error)
{
    g_autofree char *readable = files_read(path, NULL, error);
    if (!readable)
        return FALSE;
    Source added = {.path = g_strconcat(strchr("-@", *path) ? "./" : "", path, NULL),
                    .object = g_strdup_printf("%s/%u.o", build->folder, sources->len)};
    g_array_append_val(sources, added);
    Source *source = &g_array_index(sources, Source, sources->len - 1);
    if (!build_compile(build, source->path, source->object, error)) {
        g_prefix_error(error, "cannot compile %s%s: ", path,
                       build->engine == ENGINE_SMPI ? "" : " (only --engine smpi has all of MPI)");
        return FALSE;
    }
    source->symbols = build_symbols(source->object, error);
    if (source->symbols)
        warn_of_globals(source);
    return source->symbols != NULL;
}

static GArray *compile_sources(const Build *build, char *const *files, GError **error)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(Source));
    g_array_set_clear_func(sources, (GDestroyNotify)source_clear);
    for (; *files; files++) {
        gboolean whole = !**files || g_file_test(*files, G_FILE_TEST_EXISTS);
        g_auto(GStrv) paths =
            whole ? g_strdupv((char *[]){*files, NULL}) : g_strsplit(*files, ",", -1);
        for (char **path = paths; *path; path++)
            if (!add_source(sources, build, *path, error))
                return NULL;
    }
    return g_steal_pointer(&sources);
}

/* The first file that defines the function, or NULL. */
static const Source *source_of(const GArray *sources, const char *function)
{
    for (SymbolKind wanted = SYMBOL_PUBLIC_FUNCTION; wanted <= SYMBOL_STATIC_FUNCTION; wanted++) {
        for (guint i = 0; i < sources->len; i++) {
            const Source *source = &g_array_index(sources, Source, i);
            gpointer kind;
            if (g_hash_table_lookup_extended(source->symbols, function, NULL, &kind) &&
                kind == GINT_TO_POINTER(wanted))
                return source;
        }
    }
    return NULL;
}

static GStrv public_functions(const GArray *sources)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (guint i = 0; i < sources->len; i++) {
        g_autoptr(GPtrArray) names = build_symbols_of_kind(
            g_array_index(sources, Source, i).symbols, SYMBOL_PUBLIC_FUNCTION);
        for (guint n = 0; n < names->len; n++)
            if (!g_str_equal(names->pdata[n], "main"))
                g_strv_builder_add(all, names->pdata[n]);
    }
    return g_strv_builder_end(all);
}

/* `name` is the one that was not found, or NULL if none of the files' functions was named. */
static GStrv fail_to_find(const GArray *sources, const char *name, GError **error)
{
    g_auto(GStrv) functions = public_functions(sources);
    g_autofree char *list = g_strjoinv(", ", functions);
    const char *nearest = name ? coll_nearest_name(name, (const char **)functions) : NULL;
    if (nearest)
        fail_input(error, "--load: there is no function '%s'; did you mean %s?", name, nearest);
    else if (name)
        fail_input(error, "--load: there is no function '%s', nor such a built-in; public are: %s",
                   name, *list ? list : "none");
    else
        fail_input(error, "--load: name a function with --algorithm; public are: %s",
                   *list ? list : "none");
    return NULL;
}

static GStrv choose_functions(const GArray *sources, CollCollective collective, char *const *names,
                              GError **error)
{
    if (!names) {
        g_auto(GStrv) functions = public_functions(sources);
        return g_strv_length(functions) == 1 ? g_steal_pointer(&functions)
                                             : fail_to_find(sources, NULL, error);
    }
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (; *names; names++) {
        if (!source_of(sources, *names)) {
            if (!strchr(*names, ':') && g_ascii_strcasecmp(*names, "all") != 0 &&
                !coll_algorithm_find(collective, *names))
                return fail_to_find(sources, *names, error);
        } else if (!g_ptr_array_find_with_equal_func(chosen, *names, g_str_equal, NULL)) {
            g_ptr_array_add(chosen, *names);
        }
    }
    return g_strdupv((char **)chosen->pdata);
}

static gboolean add_adapters(const Build *build, const GArray *sources, const Source *source,
                             CollCollective collective, char *const *functions, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *functions; functions++)
        if (source_of(sources, *functions) == source)
            adapter_append_inner(text, collective, *functions);
    if (text->len == 0 || build_compile_with(build, source->path, text->str, source->object, NULL))
        return TRUE;
    g_autofree char *signature = adapter_signature(collective, "f");
    return fail_input(error, "%s: an algorithm for %s must look like %s", source->path,
                      coll_collectives[collective].name, signature);
}

/* The in-process engines live in this program, so what it lacks they lack. */
static gboolean check_mpi_calls(const char *module, GError **error)
{
    g_autoptr(GHashTable) symbols = build_symbols(module, error);
    if (!symbols)
        return FALSE;
    g_autoptr(GPtrArray) undefined = build_symbols_of_kind(symbols, SYMBOL_UNDEFINED);
    for (guint i = 0; i < undefined->len; i++) {
        const char *name = undefined->pdata[i];
        if (g_str_has_prefix(name + (*name == 'P'), "MPI") && !dlsym(RTLD_DEFAULT, name))
            return fail_input(error, "--load: this engine lacks %s; use --engine smpi", name);
    }
    return TRUE;
}

static char *make_module(const Build *build, const GArray *sources, CollCollective collective,
                         char *const *functions, GError **error)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        if (!add_adapters(build, sources, source, collective, functions, error))
            return NULL;
        g_ptr_array_add(objects, source->object);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *functions; functions++)
        adapter_append_outer(text, collective, *functions);
    g_autofree char *outer = g_build_filename(build->folder, "outer.o", NULL);
    g_ptr_array_add(objects, outer);
    if (!build_compile_own(build, text->str, outer, error))
        return NULL;
    g_autofree char *module = build_link(build, objects, error);
    return module && (build->engine == ENGINE_SMPI || check_mpi_calls(module, error))
               ? g_steal_pointer(&module)
               : NULL;
}

GStrv load_module(const LoadOptions *options, CollCollective collective, char *const *names,
                  Setup *setup, GError **error)
{
    if (!options->files && options->cflags)
        return fail_input(error, "--cflags is for --load"), NULL;
    if (!options->files)
        return g_new0(char *, 1);
    g_autoptr(Build) build = build_new(setup->engine, options->cflags, error);
    g_autoptr(GArray) sources = build ? compile_sources(build, options->files, error) : NULL;
    g_auto(GStrv) functions = sources ? choose_functions(sources, collective, names, error) : NULL;
    if (functions && *functions) {
        g_free(setup->module);
        setup->module = make_module(build, sources, collective, functions, error);
        if (!setup->module)
            return NULL;
    }
    return g_steal_pointer(&functions);
}
