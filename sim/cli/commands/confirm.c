#include <stdio.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "models/support/shell.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/profile_option.h"
#include "sim/decision/lookup.h"
#include "sim/support/note.h"
#include "sim/tools/confirm/plan.h"

enum { DEFAULT_CASES = 30, MOST_CASES = 1000 };

static const JobLimit any_job = {CASE_MAX_RANKS, CASE_MAX_RANKS};

typedef struct {
    char *output, *cases, *max_ranks, *max_nodes, *profile, *type;
} ConfirmOptions;

static void add_options(ConfirmOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
                                     "The plan to write", "PLAN.csv"},
                                    {"cases", 0, 0, G_OPTION_ARG_FILENAME, &options->cases,
                                     "How many measurements to pick (30)", "N"},
                                    {"max-ranks", 0, 0, G_OPTION_ARG_FILENAME, &options->max_ranks,
                                     "Measure on no more ranks than these", "N"},
                                    {"max-nodes", 0, 0, G_OPTION_ARG_FILENAME, &options->max_nodes,
                                     "Measure on no more nodes than these", "N"},
                                    {"profile", 0, 0, G_OPTION_ARG_FILENAME, &options->profile,
                                     "Weigh the table's points by an application's calls", "CSV"},
                                    {"type", 0, 0, G_OPTION_ARG_FILENAME, &options->type,
                                     "Which of the table's types to measure (its first)", "TYPE"},
                                    G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
    output_add_option(context);
}

static gboolean weigh(const Table *table, const char *profile, GArray *points, GError **error)
{
    g_autoptr(GArray) ppns = table_ppns(table);
    g_autofree char *ppn = ppns->len == 1 ? g_strdup_printf("%d", table_ppn(table)) : NULL;
    ProfileScope scope = {profile, (char *[]){NULL}, &(SweepOptions){0}, NULL, FALSE};
    g_autoptr(GArray) cells = profile_option_read(&scope, &(MachineOptions){.ppn = ppn}, error);
    if (!cells)
        return FALSE;
    sampled_points_weigh(points, cells);
    for (guint i = 0; i < points->len; i++)
        if (g_array_index(points, SampledPoint, i).weight > 0)
            return TRUE;
    return fail_input(error, "%s has no calls of the table's collectives", profile);
}

static GArray *read_points(const Table *table, const char *path, const ConfirmOptions *options,
                           GError **error)
{
    CaseType type = 0;
    if (options->type && !case_parse_type(options->type, &type, error))
        return NULL;
    if (json_object_has_member(table->source, "blocks"))
        note("note: a plan has equal blocks, so the v collectives, which were tuned with --blocks, "
             "are left out");
    g_autoptr(GArray) points = sampled_points(table, options->type ? &type : NULL);
    if (points->len == 0) {
        fail_input(error,
                   "%s has no \"timings\"%s that set a rule against another algorithm; give a "
                   "table as `collsim tune` wrote it",
                   path, options->type ? " of that type" : "");
        return NULL;
    }
    return !options->profile || weigh(table, options->profile, points, error)
               ? g_steal_pointer(&points)
               : NULL;
}

static gboolean explain_no_picks(const GArray *points, JobLimit largest, GError **error)
{
    g_autoptr(GArray) within = picks_make(points, 3, largest);
    g_autoptr(GArray) anywhere = picks_make(points, 3, any_job);
    if (within->len > 0)
        return fail_input(error,
                          "--cases is too small to hold a rule against another; give 3 or more");
    return anywhere->len > 0
               ? fail_input(error,
                            "--max-ranks or --max-nodes leaves none of the table's open points")
               : fail_input(error, "nothing is left to confirm: all the table's rules and their "
                                   "rivals were measured");
}

static void note_limits(const Table *table, guint picked, int wanted)
{
    JsonObject *settings = json_need_object(table->source, "settings", NULL);
    const char *placement = settings ? json_need_string(settings, "placement", NULL) : NULL;
    if ((int)picked < wanted)
        note("note: the plan has %u of the %d cases, as no further comparison is open or fits",
             picked, wanted);
    if (!compared_library(table))
        note("note: the table was tuned without --library, so no default is measured");
    if (placement && !g_str_equal(placement, placement_names[PLACEMENT_BLOCK]))
        note("warning: collsim-bench measures a plan in block placement, and the table's is not");
}

/* Named after the plan, so that a second round leaves the first one's results alone. */
static void print_next_steps(const GArray *picks, const Library *library, const char *path)
{
    int stem = (int)(strlen(path) - (g_str_has_suffix(path, ".csv") ? strlen(".csv") : 0));
    g_autofree char *results = g_strdup_printf("%.*s-times.csv", stem, path);
    g_autofree char *command = confirm_plan_command(picks, library, path, results);
    g_autofree char *word = shell_word(results);
    gboolean is_table = output_format() == FORMAT_TABLE;
    fprintf(is_table ? stdout : stderr,
            "%sWrote %s. Measure it on the machine:\n  %s\n"
            "Then repeat the tune command, and add --measured %s\n",
            is_table ? "\n" : "", path, command, word);
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    ConfirmOptions options = {0};
    int cases = DEFAULT_CASES;
    JobLimit largest = any_job;
    add_options(&options, context);
    if (!command_parse(context, argv, 1, 1, error) ||
        !command_number("--cases", options.cases, 1, MOST_CASES, &cases, error) ||
        !command_number("--max-ranks", options.max_ranks, 2, CASE_MAX_RANKS, &largest.ranks,
                        error) ||
        !command_number("--max-nodes", options.max_nodes, 1, CASE_MAX_RANKS, &largest.nodes,
                        error) ||
        (!options.output && !fail_input(error, "-o PLAN.csv is missing")) ||
        !command_check_output(options.output, error))
        return FALSE;
    g_autoptr(Table) table = lookup_load((*argv)[0], error);
    g_autoptr(GArray) points = table ? read_points(table, (*argv)[0], &options, error) : NULL;
    if (!points)
        return FALSE;
    g_autoptr(GArray) picks = picks_make(points, cases, largest);
    if (picks->len == 0)
        return explain_no_picks(points, largest, error);
    const char *compared = compared_library(table);
    const Library *library = compared ? library_find(compared) : NULL;
    g_autoptr(JsonArray) rows = confirm_plan_rows(picks, table->library ? library : NULL);
    g_autofree char *text = output_csv(rows);
    if (!files_write(options.output, text, -1, error) ||
        !output_rows(rows, confirm_plan_columns, error))
        return FALSE;
    note_limits(table, picks->len, cases);
    print_next_steps(picks, library, options.output);
    return TRUE;
}

const Command confirm_command = {
    .name = "confirm",
    .arguments = "TABLE.json",
    .summary = "Pick the measurements that settle most about a table, as a plan for collsim-bench",
    .example = "collsim confirm table.json --cases 30 -o plan.csv",
    .run = run,
};
