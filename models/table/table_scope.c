/* What a table was tuned for. */
#include "models/support/json.h"
#include "models/support/units.h"
#include "models/table/table.h"

GArray *table_ppns(const Table *table)
{
    GArray *ppns = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < table->rows->len; i++) {
        int ppn = ((const TableRow *)table->rows->pdata[i])->ppn;
        guint at = 0;
        while (at < ppns->len && g_array_index(ppns, int, at) < ppn)
            at++;
        if (ppn > 0 && (at == ppns->len || g_array_index(ppns, int, at) != ppn))
            g_array_insert_val(ppns, at, ppn);
    }
    return ppns;
}

int table_ppn(const Table *table)
{
    g_autoptr(GArray) ppns = table_ppns(table);
    return ppns->len ? g_array_index(ppns, int, 0) : 0;
}

static const char *placement_of(const Table *table)
{
    JsonObject *settings = json_need_object(table->source, "settings", NULL);
    const char *placement = settings ? json_need_string(settings, "placement", NULL) : NULL;
    return placement ? placement : "block";
}

char *table_describe_nodes(const Table *table)
{
    g_autoptr(GArray) ppns = table_ppns(table);
    if (ppns->len == 0)
        return NULL;
    if (g_array_index(ppns, int, ppns->len - 1) == 1)
        return g_strdup("1 rank a node");
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < ppns->len; i++) {
        const char *joint = i + 1 < ppns->len ? ", " : " and ";
        g_string_append_printf(text, "%s%d", i ? joint : "", g_array_index(ppns, int, i));
    }
    g_string_append_printf(text, " ranks a node (%s)", placement_of(table));
    return g_string_free(text, FALSE);
}

static char *format_number(gint64 value)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, value);
}

/* "2 to 8 nodes" for the source's min_nodes and max_nodes; NULL if it lacks them. */
static char *describe_range(JsonObject *source, const char *unit, char *(*format)(gint64))
{
    g_autofree char *min_key = g_strconcat("min_", unit, NULL);
    g_autofree char *max_key = g_strconcat("max_", unit, NULL);
    gint64 min = 0, max = 0;
    if (!json_need_int(source, min_key, 0, G_MAXINT64, &min, NULL) ||
        !json_need_int(source, max_key, 0, G_MAXINT64, &max, NULL))
        return NULL;
    g_autofree char *low = format(min), *high = format(max);
    return min == max ? g_strjoin(" ", low, unit, NULL)
                      : g_strjoin(" ", low, "to", high, unit, NULL);
}

static char *describe_origin(JsonObject *source)
{
    const char *machine = json_need_string(source, "platform", NULL);
    machine = machine ? machine : json_need_string(source, "model", NULL);
    if (!machine)
        return g_strdup(json_object_has_member(source, "measured") ? "measured" : NULL);
    g_autofree char *name = g_path_get_basename(machine);
    if (json_object_has_member(source, "correction"))
        return g_strdup_printf("simulated on %s and corrected by measurements", name);
    double percent = 0;
    json_need_number(source, "uncertainty_percent", 0, G_MAXDOUBLE, &percent, NULL);
    return percent > 0 ? g_strdup_printf("simulated on %s with costs %g%% uncertain", name, percent)
                       : g_strconcat("simulated on ", name, NULL);
}

char *table_describe_scope(const Table *table)
{
    const char *blocks = json_need_string(table->source, "blocks", NULL);
    char *nodes = describe_range(table->source, "nodes", format_number);
    char *parts[] = {g_strdup(table->library),
                     nodes ? nodes : describe_range(table->source, "ranks", format_number),
                     table_describe_nodes(table),
                     describe_range(table->source, "bytes", units_format_size),
                     blocks ? g_strconcat(blocks, " blocks", NULL) : NULL,
                     describe_origin(table->source)};
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i])
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", parts[i]);
        g_free(parts[i]);
    }
    /* The source is free text, and this goes into comments of rules files and of C. */
    return g_strcanon(g_string_free(text, FALSE),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " ,.()%_-+", '_');
}

gboolean table_nodes_differ(const Table *table, const TableRow *row, int ranks, int ppn,
                            const char *placement)
{
    return row->ppn > 0 &&
           (MIN(row->ppn, ranks) != MIN(ppn, ranks) ||
            (placement && 1 < ppn && ppn < ranks && !g_str_equal(placement, placement_of(table))));
}
