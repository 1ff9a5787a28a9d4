#include "sim/cli/options/comparison.h"

#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/options/profile_option.h"
#include "sim/decision/lookup.h"
#include "sim/support/note.h"

void comparison_add_options(Comparison *comparison, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &comparison->profile,
         "An application's calls, in place of a collective, ranks and sizes", "CSV"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
    comparison->sweeps[BASELINE].machine.compares = TRUE;
    timed_sweep_add_options(&comparison->sweeps[BASELINE], context);
}

void comparison_clear(Comparison *comparison)
{
    for (Side side = 0; side < SIDES; side++) {
        timed_sweep_clear(&comparison->sweeps[side]);
        g_free(comparison->machines[side]);
        g_free(comparison->labels[side]);
    }
    g_clear_pointer(&comparison->cells, g_array_unref);
}

static gboolean has_two_sweeps(const Comparison *comparison)
{
    return comparison->profile || comparison->machines[BASELINE];
}

/* A fault is the candidate's: the question is what it costs against the sound machine. */
static gboolean split_machines(Comparison *comparison, gboolean one_algorithm, GError **error)
{
    MachineOptions *first = &comparison->sweeps[BASELINE].machine;
    MachineOptions *second = &comparison->sweeps[CANDIDATE].machine;
    guint platforms = first->platforms ? g_strv_length(first->platforms) : 0;
    GStrv degraded = first->conditions.degraded;
    if (platforms > SIDES)
        return fail_input(error, "compare takes one --platform or two, not %u", platforms);
    first->platform = platforms ? first->platforms[0] : NULL;
    second->platform = platforms ? first->platforms[platforms - 1] : NULL;
    if (platforms < SIDES && !(platforms && one_algorithm && degraded))
        return !one_algorithm ||
               fail_input(error, "an argument is missing: a second algorithm, or else a second "
                                 "--platform or --degrade; see `collsim compare --help`");
    g_autofree char *faults = degraded ? g_strjoinv(",", degraded) : NULL;
    comparison->machines[BASELINE] = g_strdup(first->platform);
    comparison->machines[CANDIDATE] =
        faults ? g_strdup_printf("%s degraded by %s", second->platform, faults)
               : g_strdup(second->platform);
    first->conditions.degraded = NULL;
    first->searches |= degraded != NULL;
    return TRUE;
}

static void label_sides(Comparison *comparison)
{
    const char *const *algorithms = comparison->algorithms;
    for (Side side = 0; side < SIDES; side++) {
        const char *machine = comparison->machines[side];
        if (machine && !g_str_equal(algorithms[BASELINE], algorithms[CANDIDATE]))
            comparison->labels[side] = g_strdup_printf("%s on %s", algorithms[side], machine);
        else
            comparison->labels[side] = g_strdup(machine ? machine : algorithms[side]);
    }
}

static gboolean check_one_each(const GPtrArray *selections, guint sides, GError **error)
{
    return selections->len == sides ||
           fail_input(error, "BASELINE and CANDIDATE are one algorithm each");
}

static gboolean plan_sweeps(Comparison *comparison, const char *collective, GError **error)
{
    TimedSweep *sweeps = comparison->sweeps;
    const char *const *algorithms = comparison->algorithms;
    if (!has_two_sweeps(comparison)) {
        g_autofree char *both = g_strjoin(",", algorithms[BASELINE], algorithms[CANDIDATE], NULL);
        return timed_sweep_plan(sweeps, collective, both, error) &&
               check_one_each(sweeps->selections, SIDES, error);
    }
    for (Side side = 0; side < SIDES; side++)
        if (!timed_sweep_plan(&sweeps[side], collective, algorithms[side], error) ||
            !check_one_each(sweeps[side].selections, 1, error))
            return FALSE;
    return TRUE;
}

/* A collective that a table lacks stays with the library: the table's, or the other side's. */
static GPtrArray *select_for(const Comparison *comparison, Side side, CollCollective collective,
                             GError **error)
{
    char *none[] = {NULL};
    g_autoptr(GPtrArray) chosen =
        selection_parse_list(collective, comparison->algorithms[side], none, error);
    if (!chosen || !check_one_each(chosen, 1, error))
        return NULL;
    const Table *table = ((const Selection *)chosen->pdata[0])->table;
    if (!table || table_find_row(table, coll_collectives[collective].name, 1, 1))
        return g_steal_pointer(&chosen);
    g_autofree char *library = table->library
                                   ? g_strconcat(TABLE_LIBRARY_DEFAULT ":", table->library, NULL)
                                   : g_strdup(comparison->algorithms[!side]);
    return g_str_has_prefix(library, TABLE_LIBRARY_DEFAULT ":")
               ? selection_parse_list(collective, library, none, error)
               : g_steal_pointer(&chosen);
}

/* Adds the group to both sides, or to neither. */
static gboolean plan_group(Comparison *comparison, const ProfileCell *cells, guint n_cells,
                           GError **error)
{
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Case));
    for (Side side = 0; side < SIDES; side++) {
        TimedSweep *sweep = &comparison->sweeps[side];
        g_autoptr(GPtrArray) chosen = select_for(comparison, side, cells->call.collective, error);
        if (!chosen)
            return FALSE;
        for (guint i = 0; i < n_cells; i++) {
            Case call = cells[i].call;
            if (!selection_apply(chosen->pdata[0], sweep->setup, &call, error))
                return FALSE;
            g_array_append_val(calls, call);
        }
        if (!sweep->selections)
            sweep->selections = g_steal_pointer(&chosen);
    }
    for (Side side = 0; side < SIDES; side++) {
        TimedSweep *sweep = &comparison->sweeps[side];
        g_array_append_vals(sweep->cases, (Case *)calls->data + (gsize)side * n_cells, n_cells);
        list_insert(sweep->sizes.ppns, cells->call.mapping.ppn);
    }
    g_array_append_vals(comparison->cells, cells, n_cells);
    return TRUE;
}

static gboolean prepare_for_profile(TimedSweep *sweep, int fullest_ppn, GError **error)
{
    Engine engine = ENGINE_FLOW;
    if (sweep->load.files || sweep->root || sweep->in_place)
        return fail_input(error, "a profile's calls are timed with built-ins, at root 0 and with "
                                 "separate buffers; drop --load, --root and --in-place");
    if (!sweep_options_read_kind(&sweep->sweep, FALSE, error))
        return FALSE;
    sweep->machine.ppn = NULL; /* each cell has its own */
    sweep->machine.fullest_ppn = fullest_ppn;
    sweep->machine.searches = TRUE;
    sweep->cases = g_array_new(FALSE, FALSE, sizeof(Case));
    sweep->sizes.ppns = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (machine_options_timed_engine(&sweep->machine, &engine, error))
        sweep->setup = machine_options_setup(&sweep->machine, engine, error);
    return sweep->setup != NULL;
}

static gboolean plan_profile(Comparison *comparison, char *collective, GError **error)
{
    TimedSweep *sweeps = comparison->sweeps;
    ProfileScope scope = {comparison->profile, (char *[]){collective, NULL}, &sweeps->sweep,
                          .nodes = sweeps->nodes};
    g_autoptr(GArray) cells = profile_option_read(&scope, &sweeps->machine, error);
    if (!cells || !prepare_for_profile(&sweeps[BASELINE], sweeps->machine.fullest_ppn, error) ||
        !prepare_for_profile(&sweeps[CANDIDATE], sweeps->machine.fullest_ppn, error))
        return FALSE;
    comparison->cells = g_array_new(FALSE, FALSE, sizeof(ProfileCell));
    g_autoptr(GError) cause = NULL;
    note_hold();
    for (guint first = 0, end; first < cells->len; first = end) {
        const ProfileCell *group = &g_array_index(cells, ProfileCell, first);
        g_autoptr(GError) why = NULL;
        end = profile_cells_group_end(cells, first);
        if (plan_group(comparison, group, end - first, &why))
            continue;
        note_once("warning: calls of %s are left out: %s",
                  coll_collectives[group->call.collective].name, why->message);
        cause = cause ? cause : g_steal_pointer(&why);
    }
    note_release(comparison->cells->len > 0);
    return !cause || comparison->cells->len > 0 || fail_input(error, "%s", cause->message);
}

gboolean comparison_run(Comparison *comparison, GStrv arguments, GError **error)
{
    guint given = g_strv_length(arguments);
    gboolean names_collective = !comparison->profile || given > SIDES ||
                                case_parse_collective(arguments[0], &(CollCollective){0}, NULL);
    char *collective = names_collective ? arguments[0] : NULL;
    guint algorithms = given - names_collective;
    if (algorithms == 0)
        return fail_input(error, "an argument is missing; see `collsim compare --help`");
    comparison->algorithms[BASELINE] = arguments[names_collective];
    comparison->algorithms[CANDIDATE] = arguments[given - 1];
    comparison->sweeps[CANDIDATE] = comparison->sweeps[BASELINE];
    if (!split_machines(comparison, algorithms == 1, error))
        return FALSE;
    label_sides(comparison);
    return (comparison->profile ? plan_profile(comparison, collective, error)
                                : plan_sweeps(comparison, collective, error)) &&
           timed_sweep_run(&comparison->sweeps[BASELINE], 0, error) &&
           (!has_two_sweeps(comparison) ||
            timed_sweep_run(&comparison->sweeps[CANDIDATE], 0, error));
}

guint comparison_points(const Comparison *comparison)
{
    return comparison->sweeps[BASELINE].cases->len / (has_two_sweeps(comparison) ? 1 : SIDES);
}

const TimedSweep *comparison_sweep(const Comparison *comparison, guint point, Side side,
                                   guint *index)
{
    *index = has_two_sweeps(comparison) ? point : point * SIDES + side;
    return &comparison->sweeps[has_two_sweeps(comparison) ? side : BASELINE];
}
