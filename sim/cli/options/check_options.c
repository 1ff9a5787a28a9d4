#include "sim/cli/options/check_options.h"

#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/case/operations.h"
#include "sim/cli/common/command.h"
#include "sim/support/names.h"

#define DEFAULT_RANKS "1..33"
#define DEFAULT_BUDGET 20000

static void add_sweep_options(CheckOptions *options, GOptionContext *context)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    char **given = options->circumstances;
    const GOptionEntry entries[] = {
        {"layouts", 0, 0, text, &given[CIRCUMSTANCE_LAYOUTS],
         "Types of one signature: same, or spaced- or grouped- with send, receive or ranks (all, "
         "unless --type is given)",
         "LIST"},
        {"ignored", 0, 0, text, &given[CIRCUMSTANCE_IGNORED],
         "Arguments that MPI ignores: plain, null or nonsense (all)", "LIST"},
        {"calls", 0, 0, text, &given[CIRCUMSTANCE_CALLS],
         "single, or two in a row: repeated or varied (all, but varied only if counts and roots "
         "are swept)",
         "LIST"},
        {"comm", 0, 0, text, &given[CIRCUMSTANCE_COMM], "world or other (both)", "LIST"},
        {"max-size", 0, 0, text, &options->max_size, "Add no large count above this size", "SIZE"},
        {"message-budget", 0, 0, text, &options->message_budget,
         "The messages that a large count may take (" G_STRINGIFY(DEFAULT_BUDGET) ")", "N"},
        {"tag-limit", 0, 0, text, &options->tag_limit, "The highest tag allowed (131071)", "N"},
        {"plain", 0, 0, G_OPTION_ARG_NONE, &options->plain,
         "Vary none of these unless named, nor rarer operations or loaded code's nodes", NULL},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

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
         "char, short, int, long, float, double, padded, shifted or pair (several)", "TYPE"},
        {"op", 0, 0, text, &options->op,
         "sum, prod, max, min, band, maxloc, commutative or noncommutative (all)", "OP"},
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
    add_sweep_options(options, context);
    options->machine.shuffles = TRUE;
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

static gboolean read_circumstance(const char *typed, Circumstance which, Plan *plan, GError **error)
{
    g_auto(GStrv) words = list_split(typed);
    g_autofree char *what = g_strconcat("value of --", circumstances[which].name, NULL);
    if (!*words)
        return fail_input(error, "--%s is empty", circumstances[which].name);
    plan->circumstances[which] = 0;
    for (char **word = words; *word; word++) {
        int value = names_find(what, *word, circumstances[which].values, error);
        if (value < 0)
            return FALSE;
        plan->circumstances[which] |= 1U << value;
    }
    return TRUE;
}

static gboolean read_variations(const CheckOptions *options, Plan *plan, GError **error)
{
    plan->plain = options->plain;
    for (Circumstance which = 0; which < N_CIRCUMSTANCES; which++) {
        gboolean is_fixed = plan->plain || (which == CIRCUMSTANCE_LAYOUTS && options->sweep.type);
        plan->circumstances[which] = is_fixed ? 1 : ~0U;
        /* The first of two varied calls would have a count and a root that were not asked for. */
        if (which == CIRCUMSTANCE_CALLS && (plan->counts || options->roots))
            plan->circumstances[which] &= ~(1U << CALLS_VARIED);
        if (options->circumstances[which] &&
            !read_circumstance(options->circumstances[which], which, plan, error))
            return FALSE;
    }
    plan->most_bytes = plan->plain ? 0 : G_MAXINT64;
    if (options->max_size && !units_parse_size(options->max_size, &plan->most_bytes, error)) {
        g_prefix_error(error, "--max-size: ");
        return FALSE;
    }
    if (plan->op != PLAN_ANY && plan->type != PLAN_ANY && !operation_takes(plan->op, plan->type))
        return fail_input(error, "MPI does not define --op %s on --type %s",
                          case_op_names[plan->op], case_types[plan->type].name);
    plan->message_budget = DEFAULT_BUDGET;
    return command_number("--message-budget", options->message_budget, 1, G_MAXINT,
                          &plan->message_budget, error) &&
           command_number("--tag-limit", options->tag_limit, G_MAXINT16, G_MAXINT, &plan->tag_limit,
                          error);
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
           read_variations(options, plan, error) &&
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
