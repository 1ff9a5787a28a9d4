/* collsim: finds the subcommand, runs it, and turns its error into a message and an exit status. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>

#include "models/support/error.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/runtime_worker.h"
#include "sim/support/exhaustion.h"
#include "sim/support/interrupt.h"
#include "sim/support/names.h"
#include "sim/support/note.h"

#define COMMAND(name) extern const Command name##_command;
#include "sim/cli/commands.def"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "sim/cli/commands.def"
#undef COMMAND
};

static void print_usage(FILE *stream)
{
    fputs("Usage: collsim COMMAND [OPTION...]\n\n"
          "Simulates, checks and tunes MPI collective algorithms.\n\nCommands:\n",
          stream);
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`collsim COMMAND --help` gives a command's options and an example.\n"
          "`collsim --version` gives the version.\n",
          stream);
}

static gboolean run_named(const char *name, char **arguments, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    int found = names_find("command", name, names, error);
    if (found < 0)
        return FALSE;

    const Command *command = commands[found];
    g_autofree char *program = g_strconcat("collsim ", command->name, NULL);
    g_autofree char *example = g_strdup_printf("Example:\n  %s\n", command->example);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    g_auto(GStrv) argv = g_strdupv(arguments);
    return command->run(context, &argv, error);
}

static gboolean dispatch(int argc, char **argv, GError **error)
{
    gboolean help = g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, argv[1]);
    if (help && argc > 2)
        return run_named(argv[2], (char *[]){argv[2], "--help", NULL}, error);
    if (help)
        print_usage(stdout);
    else if (g_str_equal(argv[1], "--version"))
        puts("collsim " COLLSIM_VERSION);
    else
        return run_named(argv[1], argv + 1, error);
    return TRUE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return COLLSIM_ERROR_INPUT;
    }
    /* Only the character set: numbers and messages are the same in every locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    if (argc == 2 && g_str_equal(argv[1], "worker"))
        return runtime_worker_main();
    interrupt_install();
    exhaustion_watch();

    g_autoptr(GError) error = NULL;
    gboolean succeeded = dispatch(argc, argv, &error);
    g_autoptr(GError) unwritten = NULL;
    if (!output_close(succeeded, &unwritten)) {
        note("collsim: %s", unwritten->message);
        return COLLSIM_ERROR_INPUT;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        if (errno != EPIPE)
            note("collsim: cannot write the output: %s", g_strerror(errno));
        return COLLSIM_ERROR_INPUT;
    }
    if (succeeded)
        return 0;
    note("collsim: %s", error->message);
    return error->domain == COLLSIM_ERROR ? error->code : COLLSIM_ERROR_INPUT;
}
