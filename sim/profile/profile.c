#include "sim/profile/profile.h"

#include <math.h>
#include <string.h>

#include "models/support/error.h"
#include "sim/profile/columns.h"
#include "sim/support/names.h"

#define MAX_BYTES 0x1p40
#define MAX_CALLS 1e15
#define MAX_TIME_US 1e18

void profile_free(Profile *profile)
{
    g_array_unref(profile->rows);
    g_ptr_array_unref(profile->passed_over);
    g_free(profile->unread_time);
    g_free(profile);
}

/* Profilers write PMPI_Allreduce, MPI_Allreduce(), mpi_allreduce_ and MPI_Allreduce_c too. */
static char *call_name(const char *cell)
{
    static GRegex *trim;
    trim = trim ? trim : g_regex_new("(?i)^p?mpi[_ ]?|(_c|_f08_?|_f)?(\\(\\))?$", 0, 0, NULL);
    g_autofree char *trimmed = g_regex_replace_literal(trim, cell, -1, 0, "", 0, NULL);
    return names_fold(trimmed);
}

/* It is near a collective's name, and no other call of MPI nor a row of totals. */
static gboolean is_misspelt(const char *name)
{
    static const char others[] =
        "^i|[vw]$|^all$|neighbor|init|send|recv|wait|test|probe|start|comm|type|win|file|cart|"
        "graph|group|get|put|pack|local|cancel|request|final|abort|alloc|total|sum|other|time";
    const char *names[COLL_N_COLLECTIVES + 1] = {0};
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        names[i] = coll_collectives[i].name;
    return strlen(name) > 3 && coll_nearest_name(name, names) &&
           !g_regex_match_simple(others, name, 0, 0);
}

/* 0 if the cell is empty. */
static gboolean read_ranks(const ProfileTable *profile, guint row, ProfileColumn column, int *ranks,
                           GError **error)
{
    double number = 0;
    gboolean is_needed = column == COLUMN_RANKS && profile->index[column] >= 0;
    if (!is_needed && !*profile_table_text(profile, row, column))
        return TRUE;
    if (!profile_table_number(profile, row, column, CASE_MAX_RANKS, &number, error))
        return FALSE;
    *ranks = (int)number;
    if (*ranks == 0)
        fail_input(error, "ranks, nodes and ppn are at least 1");
    return *ranks > 0 || delimited_locate(profile->table, row, error);
}

static gboolean read_commutative(const ProfileTable *profile, guint row, ProfileRow *into,
                                 GError **error)
{
    const char *cell = profile_table_text(profile, row, COLUMN_COMMUTATIVE);
    g_autofree char *word = names_fold(cell);
    gboolean is_no = g_strv_contains((const char *[]){"no", "n", "false", "0", NULL}, word);
    into->noncommutative = is_no && coll_collectives[into->collective].reduces;
    if (is_no || g_strv_contains((const char *[]){"", "yes", "y", "true", "1", NULL}, word))
        return TRUE;
    fail_input(error, "column commutative: '%.80s' is neither yes nor no", cell);
    return delimited_locate(profile->table, row, error);
}

static ProfileColumn time_column(const ProfileTable *profile)
{
    return profile->index[COLUMN_TIME] >= 0 ? COLUMN_TIME : COLUMN_MEAN_TIME;
}

static gboolean read_amounts(const ProfileTable *profile, guint row, ProfileRow *into,
                             GError **error)
{
    ProfileColumn time = time_column(profile);
    double bytes = 0;
    if ((coll_collectives[into->collective].has_data &&
         !profile_table_number(profile, row, COLUMN_BYTES, MAX_BYTES, &bytes, error)) ||
        !profile_table_number(profile, row, COLUMN_CALLS, MAX_CALLS, &into->calls, error) ||
        (*profile_table_text(profile, row, time) &&
         !profile_table_number(profile, row, time, MAX_TIME_US, &into->time_us, error)))
        return FALSE;
    into->bytes = llround(bytes);
    into->calls = round(into->calls);
    into->time_us *= time == COLUMN_MEAN_TIME ? into->calls : 1;
    return TRUE;
}

/* Between blanks an empty cell leaves no trace. Only a barrier's size may be missing so. */
static gboolean check_cells(const ProfileTable *profile, guint row, CollCollective collective,
                            GError **error)
{
    const Delimited *table = profile->table;
    DelimitedRow *cells = table->rows->pdata[row];
    guint columns = g_strv_length(table->names), size = profile->index[COLUMN_BYTES];
    if (cells->given == columns || (cells->given < columns && table->separator != ' '))
        return TRUE;
    if (cells->given + 1 == columns && !coll_collectives[collective].has_data) {
        char *empty = cells->cells[columns - 1];
        memmove(cells->cells + size + 1, cells->cells + size,
                (columns - size - 1) * sizeof(char *));
        cells->cells[size] = empty;
        return TRUE;
    }
    fail_input(error, "this row has %u cells, but the table has %u columns", cells->given, columns);
    return delimited_locate(table, row, error);
}

static gboolean check_nodes(const ProfileTable *profile, guint row, const ProfileRow *read,
                            GError **error)
{
    if (!read->ranks || read->nodes <= read->ranks) {
        if (!read->ppn || !read->nodes || (gint64)read->nodes * read->ppn >= read->ranks)
            return TRUE;
        fail_input(error, "%d ranks do not fit %d nodes of %d", read->ranks, read->nodes,
                   read->ppn);
    } else {
        fail_input(error, "%d ranks cannot occupy %d nodes", read->ranks, read->nodes);
    }
    return delimited_locate(profile->table, row, error);
}

static gboolean read_row(const ProfileTable *table, guint row, GHashTable *others, Profile *profile,
                         GError **error)
{
    const char *cell = profile_table_text(table, row, COLUMN_COLLECTIVE);
    if (g_hash_table_contains(others, cell))
        return TRUE;
    g_autofree char *name = call_name(cell);
    ProfileRow read = {.time_us = NAN,
                       .line = ((const DelimitedRow *)table->table->rows->pdata[row])->line};
    g_autoptr(GError) unknown = NULL;
    if (!case_parse_collective(name, &read.collective, &unknown)) {
        if (*cell && !is_misspelt(name)) {
            g_hash_table_add(others, (gpointer)cell);
            g_ptr_array_add(profile->passed_over, g_strdup(cell));
            return TRUE;
        }
        fail_input(error, "%s", *cell ? unknown->message : "this row names no collective");
        return delimited_locate(table->table, row, error);
    }
    if (!check_cells(table, row, read.collective, error) ||
        !read_ranks(table, row, COLUMN_RANKS, &read.ranks, error) ||
        !read_ranks(table, row, COLUMN_NODES, &read.nodes, error) ||
        !read_ranks(table, row, COLUMN_PPN, &read.ppn, error) ||
        !check_nodes(table, row, &read, error) || !read_commutative(table, row, &read, error) ||
        !read_amounts(table, row, &read, error))
        return FALSE;
    if (read.calls > 0)
        g_array_append_val(profile->rows, read);
    if (isnan(read.time_us) && !profile->unread_time &&
        *profile_table_text(table, row, time_column(table)))
        profile->unread_time = g_strdup(table->table->headings[table->index[time_column(table)]]);
    return TRUE;
}

Profile *profile_parse(const char *text, const char *path, GError **error)
{
    g_auto(ProfileTable) table = {0};
    if (!profile_table_parse(&table, text, path, error))
        return NULL;
    /* A first row without digits passes for a row of units. */
    g_autofree char *first = call_name(table.table->units[table.index[COLUMN_COLLECTIVE]]);
    if (case_parse_collective(first, &(CollCollective){0}, NULL)) {
        fail_input(error, "%s: the first row of %s has no numbers", path, first);
        return NULL;
    }
    g_autoptr(Profile) profile = g_new0(Profile, 1);
    profile->rows = g_array_new(FALSE, FALSE, sizeof(ProfileRow));
    profile->passed_over = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; row < table.table->rows->len; row++)
        if (!read_row(&table, row, others, profile, error))
            return NULL;
    if (profile->rows->len == 0)
        fail_input(error, "%s has no calls of a collective that collsim knows", path);
    return profile->rows->len ? g_steal_pointer(&profile) : NULL;
}
