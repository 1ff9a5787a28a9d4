#include "sim/cli/options/check_engines.h"

#include <unistd.h>

#include "sim/support/ending.h"

void check_engines_clear(CheckEngines *engines)
{
    g_clear_pointer(&engines->setup, setup_free);
    g_clear_pointer(&engines->names, g_strfreev);
    g_clear_pointer(&engines->needs_real_data, g_free);
}

static gboolean chooses_engine(const CheckEngines *engines)
{
    return engines->options->load.files && !engines->options->machine.engine;
}

/* The files may be compiled twice, and the compiler should be heard once. Returns its log. */
static int load_quietly(const CheckEngines *engines, Setup *setup, GStrv *functions, GError **error)
{
    int log = ending_open_log(), real_stderr = dup(STDERR_FILENO);
    dup2(log, STDERR_FILENO);
    *functions =
        load_module(&engines->options->load, engines->collective, engines->names, setup, error);
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    return log;
}

static Setup *setup_for_real_data(const CheckEngines *engines)
{
    Setup *setup = setup_copy(engines->setup);
    setup->engine = ENGINE_SMPI;
    return setup;
}

GStrv check_engines_load(CheckEngines *engines, GError **error)
{
    if (!chooses_engine(engines))
        return load_module(&engines->options->load, engines->collective, engines->names,
                           engines->setup, error);
    GStrv functions;
    g_autoptr(GError) problem = NULL;
    int log = load_quietly(engines, engines->setup, &functions, &problem);
    /* SimGrid has more of MPI, and any other fault shows there again. */
    if (!functions) {
        g_autoptr(Setup) setup = setup_for_real_data(engines);
        g_autoptr(GError) second_problem = NULL;
        close(log);
        log = load_quietly(engines, setup, &functions, &second_problem);
        g_clear_error(&problem);
        problem = g_steal_pointer(&second_problem);
        setup_free(engines->setup);
        engines->setup = g_steal_pointer(&setup);
        engines->needs_real_data = g_strdup("the code uses MPI that the symbolic engine lacks");
    }
    ending_forward_log(log);
    close(log);
    if (!functions)
        g_propagate_error(error, g_steal_pointer(&problem));
    return functions;
}

static Pool *start_real_data(gpointer data, GError **error)
{
    const CheckEngines *engines = data;
    g_autoptr(Setup) setup = setup_for_real_data(engines);
    g_auto(GStrv) functions = NULL;
    int log = load_quietly(engines, setup, &functions, error);
    if (!functions)
        ending_forward_log(log);
    close(log);
    return functions ? machine_options_pool(&engines->options->machine, setup, error) : NULL;
}

/* The first flag that names a library, interned; or NULL. */
static const char *find_library(char *const *cflags)
{
    g_autoptr(GRegex) flag = g_regex_new(
        "(?<!\\S)(-l(?!(m|rt|dl|pthread|stdc\\+\\+)(?!\\S))\\S+|\\S+\\.(a|o|so[.0-9]*)(?!\\S))",
        G_REGEX_RAW, 0, NULL);
    for (; cflags && *cflags; cflags++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(flag, *cflags, 0, &match)) {
            g_autofree char *found = g_match_info_fetch(match, 0);
            return g_intern_string(found);
        }
    }
    return NULL;
}

gboolean check_engines_start(CheckEngines *engines, Judges *judges, GError **error)
{
    *judges =
        (Judges){.first = machine_options_pool(&engines->options->machine, engines->setup, error)};
    if (chooses_engine(engines) && engines->setup->engine == ENGINE_SYMBOLIC) {
        judges->start_second = start_real_data;
        judges->data = engines;
        judges->library = find_library(engines->options->load.cflags);
    }
    return judges->first != NULL;
}
