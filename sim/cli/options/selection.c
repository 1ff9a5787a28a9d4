#include "sim/cli/options/selection.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/cli/options/library_option.h"
#include "sim/decision/library_case.h"
#include "sim/decision/lookup.h"
#include "sim/support/note.h"

#define TABLE_PREFIX "table:"
#define DEFAULT_PREFIX TABLE_LIBRARY_DEFAULT ":"

static void selection_free(gpointer data)
{
    Selection *selection = data;
    g_free(selection->label);
    table_free(selection->table);
    g_free(selection);
}

static gboolean add_entry(GPtrArray *selections, CollCollective collective, const char *entry,
                          GError **error)
{
    Selection *selection = g_new0(Selection, 1);
    selection->label = g_strdup(entry);
    g_ptr_array_add(selections, selection);
    if (g_str_has_prefix(entry, TABLE_PREFIX))
        return (selection->table = lookup_load(entry + strlen(TABLE_PREFIX), error)) != NULL;
    if (g_str_equal(entry, TABLE_LIBRARY_DEFAULT))
        return fail_input(error, "name the library, as in default:openmpi-5.0");
    if (g_str_has_prefix(entry, DEFAULT_PREFIX)) {
        selection->job.library = library_option_parse(entry + strlen(DEFAULT_PREFIX), error);
        return selection->job.library != NULL;
    }

    selection->algorithm = case_canonical_algorithm(collective, entry, error);
    return selection->algorithm != NULL;
}

static gboolean add_all(GPtrArray *selections, CollCollective collective, GError **error)
{
    for (const CollAlgorithm *const *each = coll_catalog; *each; each++)
        if ((*each)->collective == collective &&
            !add_entry(selections, collective, (*each)->name, error))
            return FALSE;
    return TRUE;
}

GPtrArray *selection_parse_list(CollCollective collective, const char *list, char *const *loaded,
                                GError **error)
{
    g_autoptr(GPtrArray) selections = g_ptr_array_new_with_free_func(selection_free);
    g_auto(GStrv) entries = list_split(list);
    for (char **entry = entries; *entry; entry++) {
        if (g_strv_contains((const char *const *)loaded, *entry)) {
            Selection own = {g_strdup(*entry), g_intern_string(*entry), .loaded = TRUE};
            g_ptr_array_add(selections, g_memdup2(&own, sizeof own));
            continue;
        }
        gboolean added = g_ascii_strcasecmp(*entry, "all") == 0
                             ? add_all(selections, collective, error)
                             : add_entry(selections, collective, *entry, error);
        if (!added)
            return NULL;
    }
    if (selections->len == 0) {
        fail_input(error, "--algorithm is empty");
        return NULL;
    }
    return g_steal_pointer(&selections);
}

static gboolean apply_table(const Table *table, const Setup *setup, Case *call, GError **error)
{
    Lookup found;
    Case placed = *call;
    placed.mapping.ppn = setup_ranks_per_node(setup, call->mapping); /* a hostfile's slots count */
    if (!lookup_choose(table, setup, &placed, &found, error))
        return FALSE;
    call->algorithm = found.runs;
    call->loaded = found.loaded;
    return found.runs ||
           fail_input(error,
                      "the table asks %s for %s on %d ranks with count %" G_GINT64_FORMAT
                      ", and collsim cannot simulate what it then runs",
                      table->library, found.named, call->ranks, call->count);
}

static gboolean apply_default(const LibraryJob *job, const Setup *setup, Case *call, GError **error)
{
    call->algorithm = library_case_resolve_on(setup, job, call, NULL);
    LibraryCall seen = library_case_call(setup, call);
    g_autofree char *left_out = library_left_out(job, &seen, NULL);
    if (left_out)
        note_once("note: %s", left_out);
    call->loaded = FALSE;
    return call->algorithm ||
           fail_input(error, "%s has no algorithm that collsim simulates for this %s",
                      job->library->title, coll_collectives[call->collective].name);
}

gboolean selection_apply(const Selection *selection, const Setup *setup, Case *call, GError **error)
{
    if (selection->job.library)
        return apply_default(&selection->job, setup, call, error);
    if (selection->table)
        return apply_table(selection->table, setup, call, error);
    call->algorithm = selection->algorithm;
    call->loaded = selection->loaded;
    return TRUE;
}
