#include "sim/cli/options/drawing_options.h"

#include <string.h>

#include "models/support/error.h"
#include "sim/cli/common/command.h"

const char *const picture_formats[] = {"png", "svg", "pdf", NULL};

void drawing_options_add(DrawingOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, "The file to write", "FILE"},
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &options->title, "A title of your own", "TEXT"},
        {"collective", 0, 0, G_OPTION_ARG_FILENAME, &options->collectives,
         "Show only these collectives", "LIST"},
        {"ranks", 0, 0, G_OPTION_ARG_FILENAME, &options->ranks,
         "Show only the times at these rank counts", "LIST"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &options->sizes, "Show only the times at these sizes",
         "LIST"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

const char *drawing_output_format(const char *option, const char *path, const char *const *formats,
                                  GError **error)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (const char *const *format = formats; dot && *format; format++)
        if (g_ascii_strcasecmp(dot + 1, *format) == 0)
            return command_check_output(path, error) ? *format : NULL;
    g_autofree char *endings = g_strjoinv(" or .", (char **)formats);
    if (path)
        fail_input(error, "%s %s: the name must end with .%s", option, path, endings);
    else
        fail_input(error, "%s is missing; it names the .%s file to write", option, endings);
    return NULL;
}
