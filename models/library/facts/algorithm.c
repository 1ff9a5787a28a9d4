#include "models/library/facts/algorithm.h"

#include <string.h>

#include "models/library/facts/spec.h"
#include "models/support/units.h"

const LibraryFacts *library_facts(const Library *library)
{
    static const LibraryFacts *const facts[] = {[LIBRARY_OPEN_MPI] = &open_mpi_facts,
                                                [LIBRARY_MPICH] = &mpich_facts,
                                                [LIBRARY_UCC] = &ucc_facts};
    return facts[library->family];
}

LibrarySizeKey library_size_key(const Library *library, const char *collective)
{
    const LibraryFacts *facts = library_facts(library);
    if (g_strv_contains(facts->without_size, collective))
        return SIZE_UNUSABLE;
    return g_strv_contains(facts->keyed_on_all_blocks, collective) ? SIZE_OF_ALL_BLOCKS
                                                                   : SIZE_OF_BLOCK;
}

static const LibraryAlgorithm *first_from(const LibraryAlgorithm *next, const Library *library,
                                          const char *collective)
{
    for (; next && next->collective; next++) {
        if (library->version >= next->since && (!next->until || library->version <= next->until) &&
            (!collective || g_str_equal(next->collective, collective)))
            return next;
    }
    return NULL;
}

const LibraryAlgorithm *library_next_algorithm(const Library *library, const char *collective,
                                               const LibraryAlgorithm *previous)
{
    return first_from(previous ? previous + 1 : library_facts(library)->algorithms, library,
                      collective);
}

const LibraryAlgorithm *library_next_composition(const Library *library, const char *collective,
                                                 const LibraryAlgorithm *previous)
{
    const LibraryAlgorithm *first = library->flat ? NULL : library_facts(library)->compositions;
    return first_from(previous ? previous + 1 : first, library, collective);
}

const LibraryAlgorithm *library_composition_named(const Library *library, const char *collective,
                                                  const char *name)
{
    const LibraryAlgorithm *composition = NULL;
    while ((composition = library_next_composition(library, collective, composition))) {
        if (g_str_equal(composition->name, name))
            break;
    }
    return composition;
}

const LibraryAlgorithm *library_algorithm_named(const Library *library, const char *collective,
                                                const char *name)
{
    gint64 id = 0;
    gboolean is_id =
        g_ascii_isdigit(*name) && g_ascii_string_to_signed(name, 10, 0, G_MAXINT, &id, NULL);
    const LibraryAlgorithm *algorithm = NULL;
    while ((algorithm = library_next_algorithm(library, collective, algorithm))) {
        if (is_id ? algorithm->id == id : g_ascii_strcasecmp(algorithm->name, name) == 0)
            break;
    }
    return algorithm;
}

static gboolean param_takes(const LibraryParam *param, const char *value)
{
    gint64 number = 0;
    if (param->words)
        return g_strv_contains(param->words, value);
    return units_parse_size(value, &number, NULL) && number >= param->min && number <= param->max;
}

static gboolean takes_setting(const LibraryAlgorithm *algorithm, const char *setting)
{
    g_autofree char *key = g_strndup(setting, strcspn(setting, "=."));
    for (const LibraryInnerCall *inner = algorithm->inner; inner->collective; inner++) {
        if (g_str_equal(inner->key ? inner->key : inner->collective, key))
            return TRUE;
    }
    const char *value = setting + strlen(key);
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        if (g_str_equal((*param)->name, key))
            return *value == '=' && param_takes(*param, value + 1);
    }
    return FALSE;
}

static gboolean algorithm_equals(const LibraryAlgorithm *algorithm, const char *spec)
{
    if (!algorithm->equals || !spec_same_name(algorithm->equals, spec))
        return FALSE;
    g_auto(GStrv) fixed = spec_settings(algorithm->equals);
    g_auto(GStrv) given = spec_settings(spec);
    for (char **setting = fixed; *setting; setting++) {
        if (!g_strv_contains((const char *const *)given, *setting))
            return FALSE;
    }
    for (char **setting = given; *setting; setting++) {
        if (!g_strv_contains((const char *const *)fixed, *setting) &&
            !takes_setting(algorithm, *setting))
            return FALSE;
    }
    return TRUE;
}

const LibraryAlgorithm *library_algorithm_for(const Library *library, const char *collective,
                                              const char *spec)
{
    const LibraryAlgorithm *algorithm = NULL;
    while ((algorithm = library_next_algorithm(library, collective, algorithm))) {
        if (algorithm_equals(algorithm, spec))
            break;
    }
    return algorithm;
}

const LibraryAlgorithm *library_composition_for(const Library *library, const char *collective,
                                                const char *spec)
{
    const LibraryAlgorithm *composition = NULL;
    while ((composition = library_next_composition(library, collective, composition))) {
        if (algorithm_equals(composition, spec))
            break;
    }
    return composition;
}

char *library_param_text(const LibraryParam *param, const char *spec)
{
    g_autofree char *given = spec_value(spec, param->name);
    const char *value = given && param_takes(param, given) ? given : param->preset;
    gint64 number = 0;
    if (param->words || !units_parse_size(value, &number, NULL))
        return g_strdup(value);
    return g_strdup_printf("%" G_GINT64_FORMAT, number);
}

gint64 library_algorithm_number(const LibraryAlgorithm *algorithm, const char *key,
                                const char *spec, gint64 otherwise)
{
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        if (g_str_equal((*param)->key, key)) {
            g_autofree char *text = library_param_text(*param, spec);
            return g_ascii_strtoll(text, NULL, 10);
        }
    }
    return otherwise;
}

char *library_algorithm_spec(const LibraryAlgorithm *algorithm, const char *spec)
{
    if (!algorithm->equals)
        return NULL;
    GString *text = g_string_new(algorithm->equals);
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        g_autofree char *value = spec_value(spec, (*param)->name);
        if (value && param_takes(*param, value) && !g_str_equal(value, (*param)->preset))
            g_string_append_printf(text, ":%s=%s", (*param)->name, value);
    }
    return g_string_free(text, FALSE);
}

char *library_algorithm_with_shared(const LibraryAlgorithm *algorithm, const char *spec,
                                    gint64 value)
{
    const LibraryParam *param = algorithm->params[0];
    if (!value || !param || !param->per_job)
        return g_strdup(spec);
    return g_strdup_printf(":%s=%" G_GINT64_FORMAT "%s", param->name, value,
                           spec + strcspn(spec, ":"));
}

gint64 library_shared_value(const Library *library, const char *collective, const char *spec)
{
    const LibraryAlgorithm *found = library_algorithm_for(library, collective, spec);
    if (!found || !found->params[0] || !found->params[0]->per_job)
        return 0;
    return library_algorithm_number(found, found->params[0]->key, spec, 0);
}

const LibraryRedirect *library_algorithm_redirect(const LibraryAlgorithm *algorithm,
                                                  const LibraryCall *call, const char *spec)
{
    const LibraryParam *first = algorithm->params[0];
    gint64 value = first ? library_algorithm_number(algorithm, first->key, spec, 0) : 0;
    for (const LibraryRedirect *redirect = algorithm->redirects; redirect->instead; redirect++) {
        if (library_condition_holds(redirect->when, call, value))
            return redirect;
    }
    return NULL;
}
