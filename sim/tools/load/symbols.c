#include "sim/tools/load/symbols.h"

#include <string.h>

#include "sim/tools/load/programs.h"

/* 0 for what is of no interest, such as constants. */
static SymbolKind symbol_kind(const char *name, char class, const char *section)
{
    /* SMPI's mpi.h makes a definition of its calls weak. */
    if (class == 'T' || (class == 'W' && g_str_has_prefix(name, "MPI_")))
        return SYMBOL_PUBLIC_FUNCTION;
    if (class == 't' || class == 'W')
        return SYMBOL_STATIC_FUNCTION;
    if (class == 'U' || class == 'w')
        return SYMBOL_UNDEFINED;
    gboolean is_data = class && strchr("BbCDdGgSsuV", class);
    gboolean is_constant =
        g_str_has_prefix(section, ".data.rel.ro") || g_str_has_prefix(section, ".rodata");
    return is_data && !is_constant ? SYMBOL_WRITABLE : 0;
}

/* From "int space::ring<4>(void*, ...)". NULL if it is of no interest. */
static char *name_in(const char *demangled, SymbolKind kind)
{
    g_autoptr(GString) text = g_string_new(demangled);
    g_string_replace(text, "(anonymous namespace)::", "", 0);
    const char *parameters = strchr(text->str, '(');
    if (!parameters)
        return g_strdup(text->str);
    if (kind > SYMBOL_STATIC_FUNCTION || strstr(parameters, ")::") ||
        !(strstr(parameters, "CollsimComm") || strstr(parameters, "smpi::Comm")))
        return NULL;
    const char *start = parameters;
    for (int depth = 0; start > text->str && (depth > 0 || start[-1] != ' '); start--)
        depth += (start[-1] == '>') - (start[-1] == '<');
    return g_strndup(start, parameters - start);
}

static GHashTable *read_with_nm(const char *path, gboolean as_written, GError **error)
{
    enum { NAME, CLASS = 2, SECTION = 6, N_FIELDS };
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    /* Without a target, nm first loads every linker plugin, which takes ten times as long. */
    const char *target = G_BYTE_ORDER == G_BIG_ENDIAN ? "elf64-big" : "elf64-little";
    g_strv_builder_add_many(words, "nm", "--format=sysv", "--target", target, path,
                            as_written ? "-C" : NULL, NULL);
    g_autofree char *output = program_output(words, "", TRUE, error);
    if (!output)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    GHashTable *symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "|", -1);
        SymbolKind kind =
            g_strv_length(fields) == N_FIELDS
                ? symbol_kind(fields[NAME], *g_strstrip(fields[CLASS]), fields[SECTION])
                : 0;
        char *name = kind ? name_in(g_strstrip(fields[NAME]), kind) : NULL;
        if (name)
            g_hash_table_insert(symbols, name, GINT_TO_POINTER(kind));
    }
    return symbols;
}

GHashTable *symbols_read(const char *path, GError **error)
{
    return read_with_nm(path, FALSE, error);
}

GHashTable *symbols_read_as_written(const char *path, GError **error)
{
    return read_with_nm(path, TRUE, error);
}

GPtrArray *symbols_of_kind(GHashTable *symbols, SymbolKind kind)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(symbols), (GCompareFunc)g_strcmp0);
    for (GList *key = keys; key; key = key->next)
        if (g_hash_table_lookup(symbols, key->data) == GINT_TO_POINTER(kind))
            g_ptr_array_add(names, key->data);
    return names;
}

GPtrArray *symbols_named(GHashTable *symbols, SymbolKind kind, const char *name)
{
    GPtrArray *names = symbols_of_kind(symbols, kind);
    g_autofree char *within = g_strconcat("::", name, NULL);
    gboolean is_exact = g_hash_table_contains(symbols, name);
    for (guint i = names->len; i-- > 0;)
        if (is_exact ? !g_str_equal(names->pdata[i], name)
                     : !g_str_has_suffix(names->pdata[i], within))
            g_ptr_array_remove_index(names, i);
    return names;
}
