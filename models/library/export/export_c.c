/* The table as C functions that need no header and no library. */
#include "models/library/export/writer.h"

static const char head[] =
    "\n"
    "/* The algorithm for a call, as `collsim run --algorithm` takes it. `ppn` is the ranks on "
    "the\n"
    " * fullest node, and `bytes` the count times `element_bytes`. A null pointer leaves the "
    "choice\n"
    " * to the MPI library. For allgatherv, `bytes` is that of all blocks divided by the ranks.\n"
    " * The other v collectives ignore it, and all four ignore `element_bytes`. */\n"
    "const char *collsim_select_ppn(const char *collective, int ranks, int ppn, long long bytes,\n"
    "                               int element_bytes, int commutative);\n"
    "\n"
    "/* The same at the lowest ppn that was tuned. */\n"
    "const char *collsim_select(const char *collective, int ranks, long long bytes,\n"
    "                           int element_bytes, int commutative);\n"
    "\n"
    "static const struct collsim_rule {\n"
    "    const char *collective;\n"
    "    int max_element_bytes, ppn, min_tuned_ranks, max_tuned_ranks, max_ranks;\n"
    "    long long max_bytes;\n"
    "    const char *algorithm, *ordered_algorithm;\n"
    "} collsim_rules[] = {\n";

static const char tail[] =
    "    {0, 0, 0, 0, 0, 0, 0, 0, 0}};\n"
    "\n"
    "static int collsim_same(const char *a, const char *b)\n"
    "{\n"
    "    while (*a && *a == *b) {\n"
    "        a++;\n"
    "        b++;\n"
    "    }\n"
    "    return *a == *b;\n"
    "}\n"
    "\n"
    "/* Ranks that share one node lie alike at every ppn that holds them all. */\n"
    "static double collsim_distance(const struct collsim_rule *rule, int ranks, int ppn)\n"
    "{\n"
    "    double used = ppn < ranks ? ppn : ranks;\n"
    "    if (ranks <= ppn && ranks <= rule->ppn && rule->min_tuned_ranks <= ranks &&\n"
    "        ranks <= rule->max_tuned_ranks)\n"
    "        return 0;\n"
    "    if (used < 1)\n"
    "        used = 1;\n"
    "    return used > rule->ppn ? used / rule->ppn : rule->ppn / used;\n"
    "}\n"
    "\n"
    "const char *collsim_select_ppn(const char *collective, int ranks, int ppn, long long bytes,\n"
    "                               int element_bytes, int commutative)\n"
    "{\n"
    "    const struct collsim_rule *rule, *nearest = 0;\n"
    "    for (rule = collsim_rules; rule->collective; rule++) {\n"
    "        if (element_bytes > rule->max_element_bytes || ranks > rule->max_ranks ||\n"
    "            bytes > rule->max_bytes || !collsim_same(rule->collective, collective))\n"
    "            continue;\n"
    "        if (nearest && rule->max_element_bytes != nearest->max_element_bytes)\n"
    "            break;\n"
    "        if (!nearest ||\n"
    "            collsim_distance(rule, ranks, ppn) < collsim_distance(nearest, ranks, ppn))\n"
    "            nearest = rule;\n"
    "    }\n"
    "    if (!nearest)\n"
    "        return 0;\n"
    "    return commutative ? nearest->algorithm : nearest->ordered_algorithm;\n"
    "}\n"
    "\n"
    "const char *collsim_select(const char *collective, int ranks, long long bytes,\n"
    "                           int element_bytes, int commutative)\n"
    "{\n"
    "    return collsim_select_ppn(collective, ranks, 0, bytes, element_bytes, commutative);\n"
    "}\n";

static void append_name(GString *text, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    if (is_default(name))
        g_string_append(text, "0");
    else
        g_string_append_printf(text, "\"%s\"", escaped);
}

static void write_row(GString *text, const TableRow *row, int max_element, int max_ranks)
{
    for (guint i = 0; i < row->rules->len; i++) {
        const TableRule *rule = row_rule(row, i);
        g_string_append(text, "    {");
        append_name(text, row->collective);
        g_string_append_printf(text, ", %d, %d, %d, %d, %d, %" G_GINT64_FORMAT ", ", max_element,
                               MAX(row->ppn, 1), row->min_ranks, row->max_ranks, max_ranks,
                               row_last_byte(row, i));
        append_name(text, rule->algorithm);
        g_string_append(text, ", ");
        append_name(text, rule->ordered_algorithm ? rule->ordered_algorithm : rule->algorithm);
        g_string_append(text, "},\n");
    }
}

/* The largest element size for which the table uses the same rows as for `element`. */
static int last_element_like(const Table *table, const char *collective, int element)
{
    const TableRow *row = table_find_row(table, collective, 1, element);
    int low = element, high = G_MAXINT;
    while (low < high) {
        int middle = high - (high - low) / 2;
        if (table_find_row(table, collective, 1, middle) == row)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* By rising ppn, so that a tie goes to the lower. The last row of each also serves more ranks. */
static void write_rows(GString *text, const Table *table, const GPtrArray *rows, int max_element)
{
    g_autoptr(GArray) ppns = table_ppns(table);
    for (guint at = 0; at < MAX(ppns->len, 1); at++) {
        const TableRow *pending = NULL;
        for (guint i = 0; i < rows->len; i++) {
            const TableRow *row = rows->pdata[i];
            if (ppns->len && row->ppn != g_array_index(ppns, int, at))
                continue;
            if (pending)
                write_row(text, pending, max_element, pending->max_ranks);
            pending = row;
        }
        if (pending)
            write_row(text, pending, max_element, G_MAXINT);
    }
}

void export_c(const Table *table, Export *export)
{
    g_string_append(export->text, "/* A decision table, written by collsim. */\n");
    export_append_scope(export, export->text, "/* ", " */\n");
    g_string_append(export->text, head);
    g_autoptr(GPtrArray) collectives = export_collectives(table);
    for (guint i = 0; i < collectives->len; i++) {
        for (int max_element = 0; max_element < G_MAXINT;) {
            max_element = last_element_like(table, collectives->pdata[i], max_element + 1);
            g_autoptr(GPtrArray) rows = export_rows(table, collectives->pdata[i], max_element);
            write_rows(export->text, table, rows, max_element);
        }
    }
    g_string_append(export->text, tail);
    if (table->library)
        export_note(
            export,
            "the table was tuned for %s: the function returns a null pointer where it keeps "
            "the default, and names composites without their inner algorithms",
            table->library);
}
