#include "sim/tools/load/programs.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "models/support/error.h"

static void take_input(gpointer file)
{
    dup2(GPOINTER_TO_INT(file), STDIN_FILENO);
}

/* GSubprocess needs threads, and hangs if `ulimit -v` leaves no room for one. */
char *program_output(GStrvBuilder *words, const char *input, gboolean quiet, GError **error)
{
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_autofree char *output = NULL, *complaints = NULL;
    int given = memfd_create("input", MFD_CLOEXEC), status;
    gboolean ran =
        pwrite(given, input, strlen(input), 0) == (ssize_t)strlen(input) &&
        g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, take_input, GINT_TO_POINTER(given),
                     &output, quiet ? &complaints : NULL, &status, NULL);
    close(given);
    if (!ran)
        return fail_input(error, "--load needs %s, which cannot be run", command[0]), NULL;
    if (g_spawn_check_wait_status(status, NULL))
        return g_steal_pointer(&output);
    if (complaints)
        fputs(complaints, stderr);
    return fail_input(error, "%s failed", command[0]), NULL;
}

gboolean program_run(GStrvBuilder *words, const char *input, gboolean quiet, GError **error)
{
    g_autofree char *output = program_output(words, input, quiet, error);
    return output != NULL;
}
