#include "sim/cli/options/condition_options.h"

#include "sim/cli/common/command.h"
#include "sim/support/note.h"
#include "sim/sweep/samples.h"

#define CONDITION_OPTION(condition, help, argument)                                                \
    {                                                                                              \
        condition_names[condition], 0, 0, G_OPTION_ARG_FILENAME, &options->values[condition],      \
            "On flow: " help, argument                                                             \
    }

void condition_options_add(ConditionOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        CONDITION_OPTION(CONDITION_SKEW, "ranks enter at random, up to this far apart", "TIME"),
        CONDITION_OPTION(CONDITION_NOISE, "the mean delay of messages and local work", "PERCENT"),
        CONDITION_OPTION(CONDITION_ALLOCATION, "compact (the default) or scattered nodes", "KIND"),
        CONDITION_OPTION(CONDITION_ROUTING, "static (the default) or adaptive", "KIND"),
        {condition_names[CONDITION_DEGRADE], 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->degraded,
         "On flow: slow a host or a link down, as in node-3:4; may repeat", "NAME:FACTOR"},
        CONDITION_OPTION(CONDITION_SEED, "the seed of skew, noise and scattering (0)", "N"),
        {"samples", 0, 0, G_OPTION_ARG_FILENAME, &options->samples,
         "On flow: run each case so often, for the median and the spread (1)", "N"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

static char *value_of(const ConditionOptions *options, Condition condition)
{
    return condition == CONDITION_DEGRADE && options->degraded
               ? g_strjoinv(",", options->degraded)
               : g_strdup(options->values[condition]);
}

const char *condition_options_given(const ConditionOptions *options)
{
    for (Condition condition = 0; condition < N_CONDITIONS; condition++) {
        g_autofree char *value = value_of(options, condition);
        if (value)
            return condition_names[condition];
    }
    return options->samples ? "samples" : NULL;
}

gboolean condition_options_apply(const ConditionOptions *options, Setup *setup, GError **error)
{
    g_auto(Conditions) checked = {0};
    for (Condition condition = 0; condition < N_CONDITIONS; condition++) {
        g_autofree char *value = value_of(options, condition);
        if (!value)
            continue;
        if (!conditions_parse(&checked, condition, value, error)) {
            g_prefix_error(error, "--%s: ", condition_names[condition]);
            return FALSE;
        }
        g_autofree char *key = g_strconcat("collsim/", condition_names[condition], NULL);
        if (setup_get(setup, key))
            note_once("warning: --%s replaces --cfg %s", condition_names[condition], key);
        setup_set(setup, key, value);
    }
    return TRUE;
}

gboolean condition_options_samples(const ConditionOptions *options, int *samples, GError **error)
{
    *samples = 1;
    return command_number("--samples", options->samples, 1, MAX_SAMPLES, samples, error);
}

void condition_options_note_if_idle(const ConditionOptions *options, const Pool *pool)
{
    gboolean repeats = pool_samples(pool) > 1;
    if ((repeats || options->values[CONDITION_SEED]) && !samples_differ(pool))
        note_once(
            "note: nothing is random without --skew, --noise or --allocation scattered, so %s",
            repeats ? "all samples would be the same, and each case runs once"
                    : "--seed has no effect");
}
