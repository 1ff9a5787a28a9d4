#include "sim/cli/options/load_options.h"

#include "sim/cli/common/command.h"

void load_options_add(LoadOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"load", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files,
         "A plain MPI file whose functions may be named as algorithms; may repeat", "FILE.c"},
        {"cflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->cflags,
         "Compiler flags for --load, such as '-Iinclude -DRADIX=4'; may repeat", "FLAGS"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}
