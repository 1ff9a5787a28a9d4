/* A subcommand. Each is one file in commands/ and one line of commands.def. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *arguments; /* "COLLECTIVE BASELINE CANDIDATE" */
    const char *summary;   /* one line */
    const char *example;   /* a whole command line */
    /* Adds its options to `context`, parses and runs. The error's code is the exit status. */
    gboolean (*run)(GOptionContext *context, GStrv *argv, GError **error);
} Command;

/* The values that these get belong to the command line, and live as long as the program. */
void command_add_options(GOptionContext *context, const GOptionEntry *entries);

/* Parses the options and leaves in `argv` only the other arguments, from `least` to `most` of
 * them; a negative `most` sets no limit. Declare text options as G_OPTION_ARG_FILENAME: it takes
 * the bytes as they are, in any locale. The values of an option shown as LIST add up; any other
 * warns when it is repeated, unless its help says "may repeat". */
gboolean command_parse(GOptionContext *context, GStrv *argv, int least, int most, GError **error);

/* Fails if `path` cannot be written, or is a file that the command line also names elsewhere. */
gboolean command_check_output(const char *path, GError **error);

/* Reads the value of a whole-number option. If `text` is NULL, `value` stays as it is. */
gboolean command_number(const char *option, const char *text, gint64 min, gint64 max, int *value,
                        GError **error);

/* The same for a percentage from 0 to `max`, which it gives as a share of 1. */
gboolean command_percent(const char *option, const char *text, int max, double *share,
                         GError **error);
