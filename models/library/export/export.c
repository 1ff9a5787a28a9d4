#include <string.h>

#include "models/library/export/writer.h"
#include "models/library/facts/algorithm.h"
#include "models/support/error.h"
#include "models/support/lists.h"
#include "models/support/shell.h"

/* Up to here every rank count gets its own thresholds; above, a block spans 1/32 of its ranks. */
enum { EXACT_RANKS = 256, BLOCK_FRACTION = 32, SCALED_RANKS = 1 << 20 };

Export *export_new(void)
{
    Export *export = g_new0(Export, 1);
    export->text = g_string_new(NULL);
    export->flags = g_ptr_array_new_with_free_func(g_free);
    export->notes = g_ptr_array_new_with_free_func(g_free);
    return export;
}

void export_free(Export *export)
{
    if (export->upper_text)
        g_string_free(export->upper_text, TRUE);
    g_free(export->upper_path);
    g_free(export->scope);
    g_string_free(export->text, TRUE);
    g_ptr_array_unref(export->flags);
    g_ptr_array_unref(export->notes);
    g_free(export);
}

void export_append_scope(const Export *export, GString *text, const char *before, const char *after)
{
    if (*export->scope)
        g_string_append_printf(text, "%sTuned for %s.%s", before, export->scope, after);
}

void export_note(Export *export, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    list_add_note(export->notes, format, arguments);
    va_end(arguments);
}

void export_flag(Export *export, const char *before, const char *value)
{
    g_autofree char *word = shell_word(value);
    g_ptr_array_add(export->flags, g_strconcat(before, word, NULL));
}

GPtrArray *export_collectives(const Table *table)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < table->rows->len; i++)
        list_add_once(names, ((const TableRow *)table->rows->pdata[i])->collective);
    return names;
}

GPtrArray *export_decided_collectives(const Table *table)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        if (row->rules->len > 1 || !is_default(row_rule(row, 0)->algorithm))
            list_add_once(names, row->collective);
    }
    return names;
}

const LibraryAlgorithm *export_composition(const Library *library, const char *collective,
                                           const char *algorithm)
{
    return is_default(algorithm) ? NULL : library_composition_for(library, collective, algorithm);
}

gboolean export_asks_upper_layer(const Library *library, const char *collective,
                                 Occupancy occupancy)
{
    gboolean has_levels = occupancy == OCCUPANCY_SHARED_NODES ||
                          (occupancy == OCCUPANCY_SINGLE_NODE && library->family == LIBRARY_MPICH);
    return has_levels && library_next_composition(library, collective, NULL);
}

gboolean export_is_default_composition(const Library *library, const LibraryAlgorithm *composition)
{
    const LibraryDefault *entry = library_facts(library)->composition_defaults;
    for (; entry && entry->collective; entry++) {
        for (int band = 0; entry->bands[band].steps; band++) {
            if (g_str_equal(entry->collective, composition->collective) &&
                strstr(entry->bands[band].steps, composition->name))
                return TRUE;
        }
    }
    return FALSE;
}

GPtrArray *export_steered_collectives(const Table *plan, const Library *library)
{
    GPtrArray *names = export_collectives(plan);
    for (guint i = 0; i < plan->rows->len; i++) {
        const TableRow *row = plan->rows->pdata[i];
        for (guint j = 0; j < row->rules->len; j++) {
            const LibraryAlgorithm *algorithm =
                library_algorithm_for(library, row->collective, row_rule(row, j)->algorithm);
            for (int k = 0; algorithm && algorithm->inner[k].collective; k++)
                list_add_once(names, algorithm->inner[k].collective);
        }
    }
    return names;
}

GPtrArray *export_rows(const Table *table, const char *collective, int element_bytes)
{
    GPtrArray *rows = g_ptr_array_new();
    const TableRow *nearest = table_find_row(table, collective, 1, element_bytes);
    for (guint i = 0; nearest && i < table->rows->len; i++) {
        TableRow *row = table->rows->pdata[i];
        if (g_str_equal(row->collective, collective) &&
            row->element_bytes == nearest->element_bytes)
            g_ptr_array_add(rows, row);
    }
    return rows;
}

static void add_scaled_row(Table *table, const TableRow *row, int min_ranks, int max_ranks,
                           int scale)
{
    TableRow *copy =
        table_add_row(table, row->collective, row->element_bytes, min_ranks, max_ranks);
    for (guint i = 0; i < row->rules->len; i++) {
        const TableRule *rule = row_rule(row, i);
        if (rule->min_bytes > G_MAXINT64 / scale)
            break;
        table_row_add_rule(copy, rule->min_bytes * scale, rule->algorithm)->ordered_algorithm =
            g_strdup(rule->ordered_algorithm);
    }
}

Table *export_all_rows(const GPtrArray *parts)
{
    Table *table = table_new();
    for (guint i = 0; i < parts->len; i++) {
        const GPtrArray *rows = ((const FilePart *)parts->pdata[i])->flat->rows;
        for (guint j = 0; j < rows->len; j++) {
            const TableRow *row = rows->pdata[j];
            add_scaled_row(table, row, row->min_ranks, row->max_ranks, 1);
        }
    }
    return table;
}

Table *export_rekey(const Table *plan, const Library *library, Export *export)
{
    Table *table = table_new();
    for (guint i = 0; i < plan->rows->len; i++) {
        const TableRow *row = plan->rows->pdata[i];
        if (row->rules->len == 1 ||
            library_size_key(library, row->collective) != SIZE_OF_ALL_BLOCKS) {
            add_scaled_row(table, row, row->min_ranks, row->max_ranks, 1);
            continue;
        }
        for (int last = row->min_ranks - 1; last < row->max_ranks;) {
            int first = last + 1;
            if (first >= SCALED_RANKS)
                last = row->max_ranks;
            else
                last = MIN(row->max_ranks, first + (first > EXACT_RANKS) * first / BLOCK_FRACTION);
            add_scaled_row(table, row, first, last, first);
            if (last > first)
                export_note(export,
                            "%s: %s compares the bytes of all blocks, so above %d ranks a rule "
                            "may start up to 3%% early",
                            row->collective, library->title, EXACT_RANKS);
        }
    }
    return table;
}

Export *export_table(const Table *table, const ExportOptions *options, GError **error)
{
    g_autoptr(Export) export = export_new();
    export->scope = table->from_version_1 ? g_strdup("") : table_describe_scope(table);
    const Library *library = options->library;
    if (!library) {
        export_c(table, export);
        return g_steal_pointer(&export);
    }
    g_autoptr(GPtrArray) parts = export_parts(table, options, export);
    for (guint i = 0; i < parts->len; i++) {
        FilePart *part = parts->pdata[i];
        g_autoptr(Table) plan = part->flat;
        part->flat = export_rekey(plan, library, export);
    }
    if (library->family == LIBRARY_OPEN_MPI)
        export_open_mpi(parts, options, export);
    else if (library->family == LIBRARY_UCC)
        export_ucc(parts, options, export);
    else if (!export_mpich(parts, options, export, error))
        return NULL;
    if (!library->observed)
        export_note(export, "this format follows the source of %s and has not been run on it",
                    library->title);
    return g_steal_pointer(&export);
}
