#include "sim/cli/options/tune_summary.h"

#include <stdio.h>

#include "algorithms/catalog.h"
#include "models/library/facts/library.h"
#include "models/support/json_members.h"
#include "models/support/shell.h"
#include "models/support/units.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/table_notes.h"
#include "sim/tools/tune/table_gain.h"

/* NULL for `collective` takes all. */
static int count_rules(const Table *table, const char *collective)
{
    int rules = 0;
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        rules += !collective || g_str_equal(row->collective, collective) ? (int)row->rules->len : 0;
    }
    return rules;
}

static void add_gains(const TuneResults *results, const char *collective, JsonObject *row)
{
    TableGain loss = table_gain(results->table, NULL, collective);
    TableGain rules = table_gain(results->table, results->table, collective);
    TableGain preload = table_gain(results->table, results->preload, collective);
    if (loss.points == 0)
        return;
    if (preload.largest > loss.largest)
        loss = preload;
    g_autofree char *size = units_format_size(loss.bytes);
    json_member_take(row, "default loses up to",
                     g_strdup_printf("%.2fx (%d ranks, %s)", loss.largest, loss.ranks, size));
    json_member_take(row, "gain with rules", g_strdup_printf("%.2fx", rules.mean));
    json_member_take(row, "with the preload",
                     g_strdup_printf("%.2fx%s", preload.mean, results->preload ? "" : "*"));
}

static JsonArray *summary_rows(const TuneResults *results)
{
    JsonArray *rows = json_array_new();
    for (int i = 0; i <= COLL_N_COLLECTIVES; i++) {
        const char *collective = i < COLL_N_COLLECTIVES ? coll_collectives[i].name : NULL;
        int rules = count_rules(results->table, collective);
        if (rules == 0 || (!collective && json_array_get_length(rows) == 1))
            continue;
        JsonObject *row = json_object_new();
        json_object_set_string_member(row, "collective", collective ? collective : "all");
        json_object_set_int_member(row, "rules", rules);
        add_gains(results, collective, row);
        json_array_add_object_element(rows, row);
    }
    return rows;
}

static void print_files(const TuneResults *results)
{
    static const char *const file_names[] = {[LIBRARY_OPEN_MPI] = "tuned.rules",
                                             [LIBRARY_MPICH] = "tuned-mpich.json",
                                             [LIBRARY_UCC] = "tuned-ucc.conf"};
    const char *library = results->table->library;
    const char *preloaded = library ? results->preload_path : results->path;
    g_autofree char *table = shell_word(results->path);
    if (library)
        printf("Wrote %s. For a rules file:\n  collsim export %s --to %s -o %s\n", results->path,
               table, library, file_names[library_find(library)->family]);
    if (preloaded) {
        g_autofree char *word = shell_word(preloaded);
        printf("Wrote %s. For the preload library, give every rank:\n"
               "  LD_PRELOAD=libcollsim-preload.so COLLSIM_TABLE=%s\n",
               preloaded, word);
    }
    if (!results->table->measured)
        printf("To pick the measurements that test it on the machine:\n"
               "  collsim confirm %s -o plan.csv\n",
               table);
    if (results->profile)
        puts("`collsim audit --profile ... --table ...` weighs a table's gains by the calls.");
    puts("--full prints every rule, and `collsim report` draws them.");
}

gboolean tune_summary_print(const TuneResults *results, GError **error)
{
    static const char *const columns[] = {
        "collective", "rules", "default loses up to", "gain with rules", "with the preload", NULL};
    const Table *table = results->table;
    table_notes_print_caveats(table);
    g_autofree char *scope = table_describe_scope(table);
    g_autoptr(JsonArray) rows = summary_rows(results);
    printf("Tuned for %s.\n\n", scope);
    if (!output_rows(rows, columns, error))
        return FALSE;
    putchar('\n');
    if (!table->library) {
        puts("Without --library there is no default to hold the table against.");
    } else if (table_gain(table, NULL, NULL).points == 0) {
        puts("There is no time of the library's default to hold the table against.");
    } else {
        puts("Gains are geometric means over the sampled calls.");
        if (!results->preload)
            puts("* An estimate, from the fastest of the library's algorithms. --preload FILE\n"
                 "  tunes a table for the preload, from all of collsim's.");
    }
    print_files(results);
    return TRUE;
}
