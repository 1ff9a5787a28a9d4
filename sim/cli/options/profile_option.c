#include "sim/cli/options/profile_option.h"

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/profile/profile.h"
#include "sim/support/note.h"

enum { MOST_NAMES_SHOWN = 8 };

typedef struct {
    const ProfileScope *scope;
    gboolean wanted[COLL_N_COLLECTIVES];
    GArray *ranks, *nodes, *counts; /* rising; or NULL for any */
    CaseType type;
    int ppn; /* of --ppn, or 0 */
    Placement placement;
} Narrowing;

static void narrowing_clear(Narrowing *narrowing)
{
    g_clear_pointer(&narrowing->ranks, g_array_unref);
    g_clear_pointer(&narrowing->nodes, g_array_unref);
    g_clear_pointer(&narrowing->counts, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Narrowing, narrowing_clear)

static gboolean keep_rising(GArray **kept, GArray *list)
{
    if (list)
        list_sort_unique(list);
    return (*kept = list) != NULL;
}

static gboolean read_narrowing(Narrowing *into, const MachineOptions *machine, GError **error)
{
    const ProfileScope *scope = into->scope;
    const SweepOptions *sweep = scope->sweep;
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        into->wanted[i] = !*scope->collectives;
    for (char *const *name = scope->collectives; *name; name++) {
        CollCollective collective = 0;
        if (!case_parse_collective(*name, &collective, error))
            return FALSE;
        into->wanted[collective] = TRUE;
    }
    if (machine->hostfile)
        return fail_input(error, "a profile says how its ranks lie on nodes; drop --hostfile");
    return machine_options_placement(machine, &into->placement, error) &&
           sweep_options_type(sweep, &into->type, error) &&
           command_number("--ppn", machine->ppn, 1, CASE_MAX_RANKS, &into->ppn, error) &&
           (!sweep->ranks ||
            keep_rising(&into->ranks, sweep_options_ranks(sweep, LIST_ENDS, error))) &&
           (!scope->nodes ||
            keep_rising(&into->nodes, sweep_parse_list("--nodes", scope->nodes, LIST_ENDS, 1,
                                                       CASE_MAX_RANKS, error))) &&
           (!(sweep->size || sweep->count) ||
            keep_rising(&into->counts, sweep_options_counts(sweep, into->type, TRUE, error)));
}

static gint64 only_value(const GArray *list)
{
    return list && list->len == 1 ? g_array_index(list, gint64, 0) : 0;
}

static int ppn_of(const Narrowing *narrowing, const ProfileRow *row, int ranks)
{
    int ppn = row->ppn ? row->ppn : row->nodes ? (ranks - 1) / row->nodes + 1 : narrowing->ppn;
    if (ppn == 0)
        note_once("note: %s does not say how many ranks share a node, so each has its own; --ppn "
                  "changes that",
                  narrowing->scope->path);
    else if (narrowing->ppn && ppn != MIN(narrowing->ppn, ranks))
        note_once("note: %s says how many ranks share a node, and that holds in place of --ppn",
                  narrowing->scope->path);
    ppn = CLAMP(ppn, 1, ranks);
    if (row->nodes && row->nodes != (ranks - 1) / ppn + 1)
        note_once("note: some calls' ranks lay unevenly on their nodes, and are simulated on fewer "
                  "nodes, each as full as the fullest");
    return ppn;
}

static gboolean make_cell(const Narrowing *narrowing, const ProfileRow *row, ProfileCell *cell,
                          GError **error)
{
    const char *path = narrowing->scope->path;
    gint64 ranks = row->ranks ? row->ranks : only_value(narrowing->ranks);
    if (ranks == 0)
        ranks = (row->nodes ? row->nodes : only_value(narrowing->nodes)) *
                (row->ppn ? row->ppn : narrowing->ppn);
    if (ranks == 0 || ranks > CASE_MAX_RANKS)
        return fail_input(error, "%s has no column named ranks; give their one number with --ranks",
                          path);
    int element = case_types[narrowing->type].size;
    Case call = {.collective = row->collective,
                 .ranks = (int)ranks,
                 .count = (row->bytes + element - 1) / element,
                 .type = narrowing->type,
                 .op = row->noncommutative ? CASE_OP_NONCOMMUTATIVE : CASE_OP_SUM,
                 .mapping = {ppn_of(narrowing, row, (int)ranks), narrowing->placement}};
    *cell = (ProfileCell){call, row->bytes, row->bytes, row->calls, row->time_us};
    if (coll_collectives[row->collective].has_counts)
        note_once("note: a profile has one size for %s, so all its blocks are timed at that size",
                  coll_collectives[row->collective].name);
    if (row->noncommutative && narrowing->scope->assume_commutative)
        return fail_input(error,
                          "%s:%d: this %s is not commutative, and rules under --assume-commutative "
                          "would give wrong results",
                          path, row->line, coll_collectives[row->collective].name);
    return call.count <= G_MAXINT ||
           fail_input(error,
                      "%s:%d: the size is above the limit of %d elements; give the bytes of one "
                      "call, not their sum",
                      path, row->line, G_MAXINT);
}

static gboolean is_wanted(const Narrowing *narrowing, const Case *call)
{
    return narrowing->wanted[call->collective] && list_spans(narrowing->ranks, call->ranks) &&
           list_spans(narrowing->nodes, case_shape(call).nodes) &&
           (!coll_collectives[call->collective].has_data ||
            list_spans(narrowing->counts, call->count));
}

static void note_unread(const Profile *profile, const char *path)
{
    const GPtrArray *names = profile->passed_over;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, MOST_NAMES_SHOWN); i++)
        g_string_append_printf(list, "%s%.40s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > MOST_NAMES_SHOWN)
        g_string_append_printf(list, " and %u more", names->len - MOST_NAMES_SHOWN);
    if (names->len > 0)
        note("note: %s: passed over, as collsim has no such collective: %s", path, list->str);
    if (profile->unread_time)
        note("note: %s: the column '%.40s' has no unit, so its times are not used", path,
             profile->unread_time);
}

static GArray *cells_of(const Narrowing *narrowing, const Profile *profile, GError **error)
{
    const char *path = narrowing->scope->path;
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(ProfileCell));
    guint outside = 0, alone = 0;
    for (guint i = 0; i < profile->rows->len; i++) {
        ProfileCell cell = {0};
        if (!make_cell(narrowing, &g_array_index(profile->rows, ProfileRow, i), &cell, error))
            return NULL;
        if (!is_wanted(narrowing, &cell.call))
            outside++;
        else if (cell.call.ranks == 1)
            alone++;
        else
            g_array_append_val(cells, cell);
    }
    if (outside)
        note("note: %s: %u of %u rows lie outside what was asked for", path, outside,
             profile->rows->len);
    if (alone)
        note("note: %s: calls on a single rank are passed over", path);
    if (cells->len == 0) {
        fail_input(error, "%s: no call is left", path);
        return NULL;
    }
    profile_cells_merge(cells);
    return sweep_check_size(cells->len, error) ? g_steal_pointer(&cells) : NULL;
}

GArray *profile_option_read(const ProfileScope *scope, MachineOptions *machine, GError **error)
{
    g_auto(Narrowing) narrowing = {.scope = scope};
    g_autofree char *text =
        read_narrowing(&narrowing, machine, error) ? files_read_text(scope->path, error) : NULL;
    g_autoptr(Profile) profile = text ? profile_parse(text, scope->path, error) : NULL;
    if (!profile)
        return NULL;
    note_unread(profile, scope->path);
    GArray *cells = cells_of(&narrowing, profile, error);
    for (guint i = 0; cells && i < cells->len; i++)
        machine->fullest_ppn =
            MAX(machine->fullest_ppn, g_array_index(cells, ProfileCell, i).call.mapping.ppn);
    return cells;
}
