#include "sim/decision/forced.h"

#include <string.h>

#include "models/support/error.h"
#include "sim/support/names.h"

const Library *forced_library_in(const char *text)
{
    g_autofree char *prefix = g_strndup(text, strcspn(text, ":"));
    return strchr(text, ':') ? library_find(prefix) : NULL;
}

static const LibraryAlgorithm *find_named(const Library *library, const char *collective,
                                          const char *text, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    const LibraryAlgorithm *each = NULL;
    while ((each = library_next_algorithm(library, collective, each)))
        g_ptr_array_add(names, (gpointer)each->name);
    if (names->len == 0 && !fail_input(error, "%s has no %s to force", library->title, collective))
        return NULL;
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    g_autofree char *what = g_strdup_printf("%s %s algorithm", library->title, collective);
    int found = names_find(what, name, (const char *const *)names->pdata, error);
    return found < 0 ? NULL : library_algorithm_named(library, collective, names->pdata[found]);
}

gboolean forced_parse(const Library *library, CollCollective collective, const char *text,
                      Forced *forced, GError **error)
{
    if (library->family == LIBRARY_UCC)
        return fail_input(error, "only the algorithms of Open MPI and MPICH can be forced");
    const char *of = coll_collectives[collective].name;
    const LibraryAlgorithm *algorithm = find_named(library, of, text, NULL);
    const char *spec = NULL;
    if (!algorithm && (spec = case_canonical_algorithm(collective, text, NULL)))
        algorithm = library_algorithm_for(library, of, spec);
    if (!algorithm)
        return find_named(library, of, text, error) != NULL;
    *forced = (Forced){library, algorithm, algorithm->name};
    if (!algorithm->equals)
        return !strchr(text, ':') || fail_input(error, "%s takes no parameters", algorithm->name);

    g_autofree char *renamed = g_strconcat(algorithm->equals, text + strcspn(text, ":"), NULL);
    forced->spec = spec ? spec : case_canonical_algorithm(collective, renamed, error);
    if (!forced->spec)
        return FALSE;
    g_autofree char *settable =
        library_algorithm_spec(algorithm, library->family == LIBRARY_OPEN_MPI ? forced->spec : "");
    return case_canonical_algorithm(collective, settable, NULL) == forced->spec ||
           fail_input(error, "%s cannot be forced to run '%s' with those parameters",
                      library->title, text);
}

const char *forced_name(const Forced *forced)
{
    if (!forced->algorithm)
        return g_intern_static_string(TABLE_LIBRARY_DEFAULT);
    const char *given =
        forced->library->family == LIBRARY_OPEN_MPI ? strchr(forced->spec, ':') : NULL;
    /* Open MPI calls one of its allgatherv algorithms "default". */
    if (g_str_equal(forced->algorithm->name, TABLE_LIBRARY_DEFAULT))
        return forced->spec;
    g_autofree char *name = g_strconcat(forced->algorithm->name, given, NULL);
    return g_intern_string(name);
}

static void add_open_mpi_settings(GPtrArray *settings, const Forced *forced)
{
    const LibraryAlgorithm *algorithm = forced->algorithm;
    g_autofree char *stem = g_strdup_printf("coll_tuned_%s_algorithm", algorithm->collective);
    g_ptr_array_add(settings, g_strdup_printf("%s=%d", stem, algorithm->id));
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        g_autofree char *value = library_param_text(*param, forced->spec);
        const char *ending = g_str_equal((*param)->name, "segment")  ? "segmentsize"
                             : g_str_equal((*param)->name, "fanout") ? "chain_fanout"
                                                                     : "tree_fanout";
        g_ptr_array_add(settings, (*param)->per_job
                                      ? g_strdup_printf("%s=%s", (*param)->key, value)
                                      : g_strdup_printf("%s_%s=%s", stem, ending, value));
    }
}

/* The device layer decides first, unless it is told to step aside. */
static void add_mpich_settings(GPtrArray *settings, const LibraryAlgorithm *algorithm)
{
    g_autofree char *collective = g_ascii_strup(algorithm->collective, -1);
    g_ptr_array_add(settings, g_strdup_printf("MPIR_CVAR_%s_DEVICE_COLLECTIVE=0", collective));
    g_ptr_array_add(
        settings, g_strdup_printf("MPIR_CVAR_%s_INTRA_ALGORITHM=%s", collective, algorithm->name));
}

static GStrv finish(GPtrArray *words)
{
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

GStrv forced_settings(const Forced *forced)
{
    GPtrArray *settings = g_ptr_array_new();
    if (forced->algorithm && forced->library->family == LIBRARY_OPEN_MPI)
        add_open_mpi_settings(settings, forced);
    else if (forced->algorithm)
        add_mpich_settings(settings, forced->algorithm);
    return finish(settings);
}

GStrv forced_environment(const Forced *forced)
{
    if (!forced->algorithm || forced->library->family != LIBRARY_OPEN_MPI)
        return forced_settings(forced);
    GPtrArray *variables = g_ptr_array_new();
    g_auto(GStrv) settings = forced_settings(forced);
    g_ptr_array_add(variables, g_strdup(FORCED_OPEN_MPI_SWITCH "=1"));
    /* Above han, and whatever component or rules a site prefers. */
    g_ptr_array_add(variables, g_strdup("OMPI_MCA_coll_tuned_priority=100"));
    g_ptr_array_add(variables, g_strdup("OMPI_MCA_coll_tuned_dynamic_rules_filename="));
    for (char **setting = settings; *setting; setting++)
        g_ptr_array_add(variables, g_strconcat("OMPI_MCA_", *setting, NULL));
    return finish(variables);
}
