#include "sim/cli/options/savings_view.h"

#include <math.h>
#include <stdio.h>

#include "models/support/json_members.h"
#include "models/support/units.h"
#include "sim/cli/common/output.h"
#include "sim/support/note.h"
#include "sim/sweep/result_keys.h"
#include "sim/sweep/timing.h"

static const char *const way_prefixes[N_WAYS] = {"", "rules_", "preload_", "table_"};

typedef struct {
    const Audit *audit;
    const Table *table;
    Way ways;
    double calls, total_us[N_WAYS];
    /* The measured time, and what would remain of it if each call's shrank as its simulated one. */
    double scaled_us[N_WAYS];
    guint estimated;
    double untimed_calls[COLL_N_COLLECTIVES];
} Totals;

static void add_up(Totals *totals, const Saving *saving)
{
    if (saving->note) {
        totals->untimed_calls[saving->cell.call.collective] += saving->cell.calls;
        return;
    }
    totals->estimated += saving->estimated;
    totals->calls += saving->cell.calls;
    double today = saving->time_us[WAY_TODAY];
    for (Way way = 0; way < N_WAYS; way++) {
        totals->total_us[way] += saving->cell.calls * saving->time_us[way];
        totals->scaled_us[way] +=
            saving->cell.measured_us * (today > 0 ? saving->time_us[way] / today : 1);
    }
}

static double percent(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

static double saved_us(const Saving *saving, Way way)
{
    return saving->cell.calls * (saving->time_us[WAY_TODAY] - saving->time_us[way]);
}

static int by_falling_saving(gconstpointer one, gconstpointer other)
{
    const Saving *both[] = {one, other};
    double saved[2], total[2];
    for (int i = 0; i < 2; i++) {
        saved[i] = both[i]->note ? -1 : saved_us(both[i], WAY_PRELOAD);
        total[i] = both[i]->cell.calls * both[i]->time_us[WAY_TODAY];
    }
    const double *key = saved[0] != saved[1] ? saved : total;
    return (key[0] < key[1]) - (key[0] > key[1]);
}

static void add_times(JsonObject *row, const Totals *totals, const Saving *saving)
{
    double all_us = totals->total_us[WAY_TODAY];
    double total_us = saving->cell.calls * saving->time_us[WAY_TODAY];
    json_object_set_double_member(row, "total_us", total_us);
    json_object_set_double_member(row, "share_percent", percent(total_us, all_us));
    for (Way way = 0; way < totals->ways; way++) {
        g_autofree char *algorithm = g_strconcat(way_prefixes[way], "algorithm", NULL);
        g_autofree char *time = g_strconcat(way_prefixes[way], "time_us", NULL);
        g_autofree char *saved = g_strconcat(way_prefixes[way], "saves_percent", NULL);
        json_object_set_string_member(row, algorithm, saving->algorithm[way]);
        json_object_set_double_member(row, time, saving->time_us[way]);
        if (way != WAY_TODAY)
            json_object_set_double_member(row, saved, percent(saved_us(saving, way), all_us));
    }
    json_object_set_boolean_member(row, "estimated", saving->estimated);
}

/* The same in the few words that a terminal has room for. */
static void describe_briefly(JsonObject *row, const Totals *totals, const Saving *saving)
{
    static const char *const keys[N_WAYS] = {"share", "rules", "preload", "table"};
    const ProfileCell *cell = &saving->cell;
    g_autofree char *low = units_format_size(cell->min_bytes);
    g_autofree char *high = units_format_size(cell->max_bytes);
    json_member_take(row, "size",
                     g_str_equal(low, high) ? g_strdup(low) : g_strjoin("..", low, high, NULL));
    if (cell->call.op == CASE_OP_SUM)
        json_object_remove_member(row, "op");
    for (Way way = 0; way < totals->ways && !saving->note; way++) {
        double part = way ? saved_us(saving, way) : cell->calls * saving->time_us[way];
        json_member_take(row, keys[way],
                         g_strdup_printf("%4.1f%%", percent(part, totals->total_us[WAY_TODAY])));
    }
    if (!saving->note && saved_us(saving, WAY_PRELOAD) == 0)
        json_object_set_string_member(row, "preload_algorithm", "default");
}

static JsonObject *row_of(const Totals *totals, const Saving *saving, JsonObject *common)
{
    const Case *call = &saving->cell.call;
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective", coll_collectives[call->collective].name);
    json_object_set_int_member(row, "ranks", call->ranks);
    result_add_nodes(row, pool_setup(totals->audit->deciding), call);
    json_object_set_int_member(row, "count", call->count);
    json_object_set_int_member(row, "bytes", case_bytes(call));
    profile_cell_describe(&saving->cell, row);
    TimingStatus status = saving->note ? TIMING_NOT_APPLICABLE : TIMING_OK;
    json_object_set_string_member(row, "status",
                                  timing_status_names[saving->failed ? TIMING_FAILED : status]);
    if (saving->note)
        json_object_set_string_member(row, "note", saving->note);
    else
        add_times(row, totals, saving);
    json_members_copy(row, common);
    if (output_format() == FORMAT_TABLE)
        describe_briefly(row, totals, saving);
    return row;
}

static void append_measured(GString *text, const Totals *totals)
{
    double measured_us = totals->scaled_us[WAY_TODAY], simulated_us = totals->total_us[WAY_TODAY];
    if (!(measured_us > 0 && simulated_us > 0))
        return;
    g_autofree char *measured = profile_format_time(measured_us);
    g_string_append_printf(
        text,
        "The profile measured %s, %.2f times the simulated time. If each call's measured time "
        "shrinks\nas its simulated one does, rules save %.1f%% and the preload %.1f%%.",
        measured, measured_us / simulated_us,
        percent(measured_us - totals->scaled_us[WAY_RULES], measured_us),
        percent(measured_us - totals->scaled_us[WAY_PRELOAD], measured_us));
    if (measured_us > simulated_us)
        g_string_append_printf(
            text, " If the excess is waiting for late\nranks, they save %.1f%% and %.1f%%.",
            percent(simulated_us - totals->total_us[WAY_RULES], measured_us),
            percent(simulated_us - totals->total_us[WAY_PRELOAD], measured_us));
    g_string_append_c(text, '\n');
}

static void append_untimed(GString *text, const Totals *totals)
{
    gsize start = text->len;
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        if (totals->untimed_calls[i] > 0)
            g_string_append_printf(text, "%s %.0f %s",
                                   text->len > start ? ","
                                                     : "Not in these sums, as they have no time:",
                                   totals->untimed_calls[i], coll_collectives[i].name);
    if (text->len > start)
        g_string_append(text, ".\n");
}

static char *describe_totals(const Totals *totals)
{
    const char *const names[N_WAYS] = {
        NULL, totals->audit->assumed ? "A rules file, as assumed," : "A safe rules file",
        "The preload library",
        totals->table && totals->table->library ? "The table, as rules," : "The table, preloaded,"};
    double today_us = totals->total_us[WAY_TODAY];
    g_autofree char *today = profile_format_time(today_us);
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "Under %s%s, the %.0f collective calls take %s (simulated).\n",
        totals->audit->job.library->title,
        totals->audit->job.ask || totals->audit->job.ask_composition ? " with the given rules" : "",
        totals->calls, today);
    for (Way way = WAY_RULES; way < totals->ways; way++) {
        double left_us = totals->total_us[way];
        g_autofree char *saved = profile_format_time(fabs(today_us - left_us));
        g_string_append_printf(text, "  %-25s %s %4.1f%% (%s, %.2fx)\n", names[way],
                               left_us > today_us ? "would add " : "would save",
                               fabs(percent(today_us - left_us, today_us)), saved,
                               left_us > 0 ? today_us / left_us : 1);
    }
    append_untimed(text, totals);
    append_measured(text, totals);
    return g_strchomp(g_string_free(text, FALSE));
}

/* Open MPI's rules see only the rank count. */
static void note_shared_rules(const GArray *savings)
{
    g_autoptr(GHashTable) ppns = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < savings->len; i++) {
        const Case *call = &g_array_index(savings, Saving, i).cell.call;
        gpointer key = GINT_TO_POINTER(call->ranks * COLL_N_COLLECTIVES + call->collective);
        const Case *other = g_hash_table_lookup(ppns, key);
        if (other && other->mapping.ppn != call->mapping.ppn)
            note_once("note: %s on %d ranks occurs at several ppn, which may have to share a rule; "
                      "a rules file then saves less than shown",
                      coll_collectives[call->collective].name, call->ranks);
        g_hash_table_insert(ppns, key, (gpointer)call);
    }
}

gboolean savings_view_print(const GArray *savings, const Audit *audit, const Table *table,
                            JsonObject *common, int top, GError **error)
{
    static const char *const columns[] = {"collective",
                                          "ranks",
                                          "ppn",
                                          "size",
                                          "op",
                                          "calls",
                                          "share",
                                          "rules",
                                          "preload",
                                          "table",
                                          "preload_algorithm",
                                          "note",
                                          NULL};
    Totals totals = {audit, table, .ways = table ? N_WAYS : WAY_TABLE};
    for (guint i = 0; i < savings->len; i++)
        add_up(&totals, &g_array_index(savings, Saving, i));
    g_autoptr(GArray) sorted = g_array_copy((GArray *)savings);
    g_array_sort(sorted, by_falling_saving);
    gboolean is_brief = output_format() == FORMAT_TABLE;
    guint shown = is_brief ? MIN(sorted->len, (guint)top) : sorted->len;
    g_autoptr(JsonArray) rows = json_array_new();
    for (guint i = 0; i < shown; i++)
        json_array_add_object_element(rows,
                                      row_of(&totals, &g_array_index(sorted, Saving, i), common));
    if (audit->job.library->family == LIBRARY_OPEN_MPI)
        note_shared_rules(savings);
    if (totals.estimated)
        note("note: %u of %u cells were too dear to simulate in full, and rest on closed forms",
             totals.estimated, savings->len);
    g_autofree char *summary = describe_totals(&totals);
    if (is_brief)
        printf("%s\n\nEach call's share of that time, and what is saved on it (%u of %u):\n",
               summary, shown, sorted->len);
    else
        note("%s", summary);
    return output_rows(rows, columns, error);
}
