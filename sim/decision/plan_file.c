#include "sim/decision/plan_file.h"

#include <string.h>

#include "models/support/delimited.h"
#include "models/support/error.h"
#include "sim/support/note.h"

typedef struct {
    int collective, algorithm, ranks, ppn, bytes;
} Columns;

static gboolean parse_algorithm(const char *text, PlanRow *row, GError **error)
{
    size_t first = strcspn(text, ":");
    const char *rest = text + first + (text[first] == ':');
    g_autofree char *head = g_strndup(text, first);
    const Library *library = forced_library_in(text);
    if (g_ascii_strcasecmp(head, TABLE_LIBRARY_DEFAULT) == 0) {
        library = library_find(rest);
        if (*rest && !library)
            return fail_input(error, "'%s' is no library that collsim knows", rest);
        rest = TABLE_LIBRARY_DEFAULT;
    } else if (!library) {
        row->call.algorithm = case_canonical_algorithm(row->call.collective, text, error);
        return row->call.algorithm != NULL;
    }
    if (g_ascii_strcasecmp(rest, TABLE_LIBRARY_DEFAULT) == 0) {
        g_autofree char *name = g_strconcat(TABLE_LIBRARY_DEFAULT, library ? ":" : NULL,
                                            library ? library->name : NULL, NULL);
        row->forced.library = library;
        row->call.algorithm = g_intern_string(name);
        return TRUE;
    }
    if (!forced_parse(library, row->call.collective, rest, &row->forced, error))
        return FALSE;
    row->call.algorithm = row->forced.spec;
    return TRUE;
}

static gboolean is_given(const Delimited *table, guint index, int column)
{
    return column >= 0 && *delimited_text(table, index, column);
}

static gboolean parse_row(const Delimited *table, guint index, const Columns *columns, PlanRow *row,
                          GError **error)
{
    Case *call = &row->call;
    if (!case_parse_collective(delimited_text(table, index, columns->collective), &call->collective,
                               error) ||
        !parse_algorithm(delimited_text(table, index, columns->algorithm), row, error))
        return delimited_locate(table, index, error);
    gint64 ranks, ppn = 0, bytes = 0, element = case_types[call->type].size;
    if (!delimited_whole(table, index, columns->ranks, 1, CASE_MAX_RANKS, &ranks, error) ||
        (is_given(table, index, columns->ppn) &&
         !delimited_whole(table, index, columns->ppn, 1, CASE_MAX_RANKS, &ppn, error)) ||
        (coll_collectives[call->collective].has_data &&
         !delimited_whole(table, index, columns->bytes, 0, G_MAXINT * element, &bytes, error)))
        return FALSE;
    if (bytes % element != 0)
        note_once(
            "note: the sizes of %s are rounded up to whole elements of %s; --type sets another",
            table->path, case_types[call->type].name);
    call->ranks = (int)ranks;
    call->mapping.ppn = (int)ppn;
    call->count = (bytes + element - 1) / element;
    return TRUE;
}

GArray *plan_file_parse(const char *text, const char *path, CaseType type, GError **error)
{
    static const char *const expected[] = {"collective", "algorithm", "ranks", "ppn",
                                           "bytes",      "size",      NULL};
    g_autoptr(Delimited) table = delimited_parse(text, path, expected, error);
    Columns columns;
    if (!table || (columns.collective = delimited_column(table, "collective", error)) < 0 ||
        (columns.algorithm = delimited_column(table, "algorithm", error)) < 0 ||
        (columns.ranks = delimited_column(table, "ranks", error)) < 0 ||
        (columns.bytes = delimited_column(table, "bytes|size", error)) < 0)
        return NULL;
    columns.ppn = delimited_column(table, "ppn|ranks_per_node", NULL);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(PlanRow));
    for (guint i = 0; i < table->rows->len; i++) {
        PlanRow row = {((DelimitedRow *)table->rows->pdata[i])->line, .call.type = type};
        if (!parse_row(table, i, &columns, &row, error))
            return NULL;
        g_array_append_val(rows, row);
    }
    return g_steal_pointer(&rows);
}
