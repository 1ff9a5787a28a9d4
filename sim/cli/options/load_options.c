#include "sim/cli/options/load_options.h"

#include "sim/cli/common/command.h"

void load_options_add(LoadOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"load", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files,
         "A C or C++ file whose MPI functions may be named as algorithms; may repeat", "FILE.c"},
        {"cflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->cflags,
         "Compiler flags for --load, such as '-Iinclude -DRADIX=4'; may repeat", "FLAGS"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

void load_options_add_for_timing(LoadOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"first-call", 0, 0, G_OPTION_ARG_NONE, &options->first_call,
         "Time a loaded function's first call, with the set-up that it keeps", NULL},
        G_OPTION_ENTRY_NULL};
    load_options_add(options, context);
    command_add_options(context, entries);
}
