/* han's rules file: for the application's communicator, which calls go to coll/tuned and which to
 * one of han's own algorithms. */
#include "models/library/export/writer.h"
#include "models/library/facts/algorithm.h"

static void write_default_block(GString *text, int min_ranks)
{
    g_string_append_printf(text, "%d 1 # ranks from %d\n  0 han # default\n", min_ranks, min_ranks);
}

static void write_rule(GString *text, const Library *library, const TableRow *row, guint index)
{
    const char *algorithm = row_rule(row, index)->algorithm;
    g_string_append_printf(text, "  %" G_GINT64_FORMAT " ", row_rule(row, index)->min_bytes);
    if (is_default(algorithm))
        g_string_append(text, "han # default\n");
    else if (g_str_equal(algorithm, LIBRARY_FLAT))
        g_string_append(text, "tuned\n");
    else
        g_string_append_printf(text, "han @%s # %s\n",
                               export_composition(library, row->collective, algorithm)->name,
                               algorithm);
}

static void write_collective(GString *text, const Library *library, const GPtrArray *rows)
{
    const TableRow *first = rows->pdata[0], *last = rows->pdata[rows->len - 1];
    gboolean trail = last->max_ranks < G_MAXINT;
    g_string_append_printf(text, "\n%s 1\nglobal_communicator %u # blocks\n", first->collective,
                           1 + rows->len + trail);
    write_default_block(text, 1);
    for (guint i = 0; i < rows->len; i++) {
        const TableRow *row = rows->pdata[i];
        g_string_append_printf(text, "%d %u # ranks from %d\n", row->min_ranks, row->rules->len,
                               row->min_ranks);
        for (guint j = 0; j < row->rules->len; j++)
            write_rule(text, library, row, j);
    }
    if (trail)
        write_default_block(text, last->max_ranks + 1);
}

void export_han(const Table *upper, const ExportOptions *options, Export *export)
{
    g_autoptr(GPtrArray) collectives = export_decided_collectives(upper);
    if (collectives->len == 0)
        return;
    export->upper_path = g_strconcat(options->path, ".han", NULL);
    export->upper_text = g_string_new(NULL);
    g_string_append_printf(export->upper_text, "# Rules for han in %s, written by collsim.\n",
                           options->library->title);
    export_append_scope(export, export->upper_text, "# ", "\n");
    g_string_append_printf(export->upper_text,
                           "# A rule is its first size in bytes of one block, and who runs it.\n"
                           "%u # collectives\n",
                           collectives->len);
    for (guint i = 0; i < collectives->len; i++) {
        g_autoptr(GPtrArray) rows = export_rows(upper, collectives->pdata[i], 1);
        write_collective(export->upper_text, options->library, rows);
    }
    export_flag(export, "--mca coll_han_use_dynamic_file_rules ", "1");
    export_flag(export, "--mca coll_han_dynamic_rules_filename ", export->upper_path);
}
