#include "sim/tools/load/sources.h"

#include <string.h>

#include "models/support/files.h"

static void source_clear(Source *source)
{
    g_free(source->path);
    g_free(source->text);
    g_free(source->object);
    g_clear_pointer(&source->symbols, g_hash_table_unref);
}

static gboolean add_source(GArray *sources, const Build *build, const char *path, GError **error)
{
    char *text = files_read(path, NULL, error);
    if (!text)
        return FALSE;
    Source added = {.path = g_strconcat(strchr("-@", *path) ? "./" : "", path, NULL),
                    .text = text,
                    .object = g_strdup_printf("%s/%u.o", build->folder, sources->len)};
    g_array_append_val(sources, added);
    Source *source = &g_array_index(sources, Source, sources->len - 1);
    if (!build_compile(build, source->path, source->object, error)) {
        g_prefix_error(error, "cannot compile %s%s: ", path,
                       build->engine == ENGINE_SMPI ? "" : " (only --engine smpi has all of MPI)");
        return FALSE;
    }
    return (source->symbols = symbols_read_as_written(source->object, error)) != NULL;
}

GArray *sources_compile(const Build *build, char *const *files, GError **error)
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

char *function_plain_name(const char *function)
{
    g_autofree char *name = g_strndup(function, strcspn(function, "<"));
    const char *colon = strrchr(name, ':');
    return g_strdup(colon ? colon + 1 : name);
}

/* A template or an inline function that nothing calls has no symbol. */
static gboolean seems_to_define(const Source *source, const char *function)
{
    if (!g_regex_match_simple("^\\w+(::\\w+)*(<[\\w:]+>)?$", function, G_REGEX_RAW, 0))
        return FALSE;
    g_autofree char *name = function_plain_name(function);
    g_autofree char *definition = g_strdup_printf(
        "\\b(inline|template|static)\\b[^;{}()]*\\b%s\\s*\\([^;{}]*MPI_Comm[^;{}]*\\{", name);
    return g_regex_match_simple(definition, source->text, G_REGEX_RAW, 0);
}

const Source *sources_find(const GArray *sources, const char *function, GPtrArray **meanings)
{
    for (SymbolKind kind = SYMBOL_PUBLIC_FUNCTION; kind <= SYMBOL_STATIC_FUNCTION + 1; kind++) {
        for (guint i = 0; i < sources->len; i++) {
            const Source *source = &g_array_index(sources, Source, i);
            g_autoptr(GPtrArray) names = kind <= SYMBOL_STATIC_FUNCTION
                                             ? symbols_named(source->symbols, kind, function)
                                             : g_ptr_array_new_null_terminated(1, NULL, TRUE);
            if (kind > SYMBOL_STATIC_FUNCTION && seems_to_define(source, function))
                g_ptr_array_add(names, (gpointer)function);
            if (names->len == 0)
                continue;
            if (meanings)
                *meanings = g_steal_pointer(&names);
            return source;
        }
    }
    return NULL;
}

GStrv sources_public_functions(const GArray *sources)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (guint i = 0; i < sources->len; i++) {
        g_autoptr(GPtrArray) names =
            symbols_of_kind(g_array_index(sources, Source, i).symbols, SYMBOL_PUBLIC_FUNCTION);
        for (guint n = 0; n < names->len; n++)
            if (!g_str_equal(names->pdata[n], "main"))
                g_strv_builder_add(all, names->pdata[n]);
    }
    return g_strv_builder_end(all);
}

static gboolean have(const GArray *sources, const char *name, SymbolKind kind)
{
    for (guint i = 0; i < sources->len; i++)
        if (g_hash_table_lookup(g_array_index(sources, Source, i).symbols, name) ==
            GINT_TO_POINTER(kind))
            return TRUE;
    return FALSE;
}

gboolean sources_define(const GArray *sources, const char *function)
{
    return have(sources, function, SYMBOL_PUBLIC_FUNCTION) ||
           have(sources, function, SYMBOL_STATIC_FUNCTION);
}

gboolean sources_call(const GArray *sources, const char *function)
{
    return have(sources, function, SYMBOL_UNDEFINED);
}
