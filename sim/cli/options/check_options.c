#include "sim/cli/options/check_options.h"

#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/support/names.h"

#define DEFAULT_RANKS "1..33"

void check_options_add(CheckOptions *options, GOptionContext *context)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"algorithm", 0, 0, text, &options->algorithms, "Built-ins or loaded functions (all)",
         "LIST"},
        {"ranks", 0, 0, text, &options->sweep.ranks, "Rank counts (" DEFAULT_RANKS ")", "LIST"},
        {"count", 0, 0, text, &options->sweep.count, "Element counts (chosen for each rank count)",
         "LIST"},
        {"size", 0, 0, text, &options->sweep.size, "The same in bytes", "LIST"},
        {"type", 0, 0, text, &options->sweep.type,
         "char, short, int, long, float, double, padded or shifted (several)", "TYPE"},
        {"op", 0, 0, text, &options->op, "sum or noncommutative (both)", "OP"},
        {"root", 0, 0, text, &options->roots, "Roots (all, in turn)", "LIST"},
        {"in-place", 0, 0, text, &options->in_place, "yes or no (both)", "ANSWER"},
        {"blocks", 0, 0, text, &options->blocks,
         "equal, uneven or sparse; for a v collective also strided, reversed, gaps or shuffled "
         "(all)",
         "KIND"},
        {"default-parameters", 0, 0, G_OPTION_ARG_NONE, &options->default_parameters,
         "Do not vary radices, segments and the like", NULL},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &options->strict, "Fail on warnings too", NULL},
        {"known", 0, 0, text, &options->known, "Fail only on findings that this file does not list",
         "JSON"},
        {"write-known", 0, 0, text, &options->write_known,
         "List the findings in this file, and count them as known", "JSON"},
        {"junit", 0, 0, text, &options->junit, "Also write the results as JUnit XML", "FILE"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
    load_options_add(&options->load, context);
    machine_options_add(&options->machine, context);
}

static gboolean read_word(const char *what, const char *typed, const char *const *names, int *value,
                          GError **error)
{
    *value = typed ? names_find(what, typed, names, error) : PLAN_ANY;
    return !typed || *value >= 0;
}

static gboolean read_roots(const char *text, Plan *plan, GError **error)
{
    gint64 most_ranks = g_array_index(plan->ranks, gint64, plan->ranks->len - 1);
    plan->roots = units_parse_list(text, LIST_EVERY, 0, most_ranks - 1, error);
    if (plan->roots)
        list_sort_unique(plan->roots);
    else
        g_prefix_error(error, "--root: ");
    return plan->roots != NULL;
}

gboolean check_options_plan(const CheckOptions *options, const Setup *setup, Plan *plan,
                            GError **error)
{
    SweepOptions sweep = options->sweep;
    sweep.ranks = sweep.ranks ? sweep.ranks : DEFAULT_RANKS;
    CaseType type = CASE_TYPE_DOUBLE;
    if ((sweep.type && !case_parse_type(sweep.type, &type, error)) ||
        !(plan->ranks = sweep_options_ranks(&sweep, LIST_EVERY, error)))
        return FALSE;
    list_sort_unique(plan->ranks);
    if (sweep.count || sweep.size) {
        plan->counts = sweep_options_counts(&sweep, type, FALSE, error);
        if (!plan->counts || !sweep_check_size((gint64)plan->ranks->len * plan->counts->len, error))
            return FALSE;
    }
    plan->type = sweep.type || sweep.size ? (int)type : PLAN_ANY;
    Mapping given = options->machine.mapping;
    plan->ppn = options->machine.ppn || setup->hosts ? given.ppn : PLAN_ANY;
    plan->placement = options->machine.placement || (setup->hosts && given.ppn == 1)
                          ? (int)given.placement
                          : PLAN_ANY;
    plan->has_hostfile = setup->hosts != NULL;
    plan->default_parameters = options->default_parameters;
    plan->dense = setup->engine == ENGINE_SYMBOLIC;
    return read_word("operation", options->op, case_op_names, &plan->op, error) &&
           read_word("answer to --in-place", options->in_place, (const char *[]){"no", "yes", NULL},
                     &plan->in_place, error) &&
           read_word("kind of blocks", options->blocks, case_blocks_names, &plan->blocks, error) &&
           (!options->roots || read_roots(options->roots, plan, error));
}

GStrv check_options_shared_words(const CheckOptions *options)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **file = options->load.files; file && *file; file++)
        g_strv_builder_add_many(words, "--load", *file, NULL);
    for (char **flags = options->load.cflags; flags && *flags; flags++) {
        g_autofree char *word = g_strconcat("--cflags=", *flags, NULL);
        g_strv_builder_add(words, word);
    }
    if (options->machine.platform)
        g_strv_builder_add_many(words, "--platform", options->machine.platform, NULL);
    if (options->machine.hostfile)
        g_strv_builder_add_many(words, "--hostfile", options->machine.hostfile, NULL);
    if (options->strict)
        g_strv_builder_add(words, "--strict");
    return g_strv_builder_end(words);
}
