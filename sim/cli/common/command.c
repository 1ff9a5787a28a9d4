#include "sim/cli/common/command.h"

#include <glib/gstdio.h>
#include <string.h>

#include "algorithms/catalog.h"
#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/units.h"
#include "sim/cli/common/repeated_options.h"

static GStrv command_line;
static GSList *targets; /* where the options put their text */
static GSList *values;  /* that text, which is kept to the end */

void command_add_options(GOptionContext *context, const GOptionEntry *entries)
{
    g_option_context_add_main_entries(context, entries, NULL);
    for (; entries->long_name; entries++)
        if (entries->arg == G_OPTION_ARG_FILENAME || entries->arg == G_OPTION_ARG_FILENAME_ARRAY)
            targets = g_slist_prepend(targets, entries->arg_data);
}

static void suggest_option(const char *help, GError **error)
{
    const char *typed = strstr((*error)->message, "--");
    g_auto(GStrv) words = g_strsplit_set(help, " =\n,", -1);
    g_autofree char *name = typed ? g_strndup(typed, strcspn(typed, "=")) : NULL;
    const char *nearest = name ? coll_nearest_name(name, (const char **)words) : NULL;
    if (nearest && g_str_has_prefix(nearest, "--")) {
        g_autoptr(GError) plain = g_steal_pointer(error);
        fail_input(error, "%s; did you mean %s?", plain->message, nearest);
    }
}

gboolean command_parse(GOptionContext *context, GStrv *argv, int least, int most, GError **error)
{
    g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
    command_line = *argv;
    *argv = repeated_options_merge(help, command_line);
    if (!g_option_context_parse_strv(context, argv, error)) {
        if (g_error_matches(*error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION))
            suggest_option(help, error);
        return FALSE;
    }
    for (; targets; targets = g_slist_delete_link(targets, targets))
        values = g_slist_prepend(values, *(gpointer *)targets->data);
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    for (char **argument = *argv + 1; *argument; argument++)
        if (!g_str_equal(*argument, "--"))
            g_strv_builder_add(rest, *argument);
    g_strfreev(*argv);
    *argv = g_strv_builder_end(rest);

    int count = (int)g_strv_length(*argv);
    if (count < least)
        return fail_input(error, "an argument is missing; see `%s --help`", g_get_prgname());
    if (most >= 0 && count > most)
        return fail_input(error, "unexpected argument '%s'; see `%s --help`", (*argv)[most],
                          g_get_prgname());
    return TRUE;
}

static gboolean names_file(const char *word, const GStatBuf *file)
{
    GStatBuf named;
    return g_stat(word, &named) == 0 && named.st_dev == file->st_dev &&
           named.st_ino == file->st_ino;
}

gboolean command_check_output(const char *path, GError **error)
{
    GStatBuf output;
    if (g_stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return files_check_writable(path, error);
    int mentions = 0;
    for (char **word = command_line + 1; *word; word++) {
        if (g_str_equal(word[-1], "--to") || g_str_equal(word[-1], "--library"))
            continue;
        /* A file may also stand in --option=FILE, or in a list as table:FILE. */
        g_auto(GStrv) parts = g_strsplit_set(*word, "=:,", -1);
        gboolean named = names_file(*word, &output);
        for (char **part = parts; *part; part++)
            named |= names_file(*part, &output);
        mentions += named;
    }
    return mentions > 1 ? fail_input(error, "writing %s would overwrite an input", path)
                        : files_check_writable(path, error);
}

gboolean command_number(const char *option, const char *text, gint64 min, gint64 max, int *value,
                        GError **error)
{
    gint64 number;
    if (!text)
        return TRUE;
    if (!g_ascii_string_to_signed(text, 10, min, max, &number, NULL))
        return fail_input(
            error, "%s: '%s' is not a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
            option, text, min, max);
    *value = (int)number;
    return TRUE;
}

gboolean command_percent(const char *option, const char *text, int max, double *share,
                         GError **error)
{
    if (!text || units_parse_percent(text, max, share, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}
