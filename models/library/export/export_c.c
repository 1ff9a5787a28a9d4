/* The table as one C function that needs no header and no library. */
#include "models/library/export/writer.h"

static const char head[] =
    "/* A decision table, written by collsim. */\n"
    "\n"
    "/* The algorithm for a call, as `collsim run --algorithm` takes it. `bytes` is the count "
    "times\n"
    " * `element_bytes`. A null pointer leaves the choice to the MPI library. */\n"
    "const char *collsim_select(const char *collective, int ranks, long long bytes,\n"
    "                           int element_bytes, int commutative);\n"
    "\n"
    "static const struct collsim_rule {\n"
    "    const char *collective;\n"
    "    int max_element_bytes, max_ranks;\n"
    "    long long max_bytes;\n"
    "    const char *algorithm, *ordered_algorithm;\n"
    "} collsim_rules[] = {\n";

static const char tail[] =
    "    {0, 0, 0, 0, 0, 0}};\n"
    "\n"
    "const char *collsim_select(const char *collective, int ranks, long long bytes,\n"
    "                           int element_bytes, int commutative)\n"
    "{\n"
    "    const struct collsim_rule *rule;\n"
    "    for (rule = collsim_rules; rule->collective; rule++) {\n"
    "        const char *a = rule->collective, *b = collective;\n"
    "        if (element_bytes > rule->max_element_bytes || ranks > rule->max_ranks ||\n"
    "            bytes > rule->max_bytes)\n"
    "            continue;\n"
    "        while (*a && *a == *b) {\n"
    "            a++;\n"
    "            b++;\n"
    "        }\n"
    "        if (*a == *b)\n"
    "            return commutative ? rule->algorithm : rule->ordered_algorithm;\n"
    "    }\n"
    "    return 0;\n"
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
        gint64 max_bytes =
            i + 1 < row->rules->len ? row_rule(row, i + 1)->min_bytes - 1 : G_MAXINT64;
        g_string_append(text, "    {");
        append_name(text, row->collective);
        g_string_append_printf(text, ", %d, %d, %" G_GINT64_FORMAT ", ", max_element, max_ranks,
                               max_bytes);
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

void export_c(const Table *table, Export *export)
{
    g_string_append(export->text, head);
    g_autoptr(GPtrArray) collectives = export_collectives(table);
    for (guint i = 0; i < collectives->len; i++) {
        for (int max_element = 0; max_element < G_MAXINT;) {
            max_element = last_element_like(table, collectives->pdata[i], max_element + 1);
            g_autoptr(GPtrArray) rows = export_rows(table, collectives->pdata[i], max_element);
            for (guint j = 0; j < rows->len; j++) {
                const TableRow *row = rows->pdata[j];
                write_row(export->text, row, max_element,
                          j + 1 < rows->len ? row->max_ranks : G_MAXINT);
            }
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
