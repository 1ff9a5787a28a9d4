#include "sim/cli/options/library_option.h"

#include "models/library/facts/algorithm.h"
#include "models/library/facts/faults.h"
#include "models/support/error.h"
#include "sim/cli/common/output.h"
#include "sim/decision/library_case.h"
#include "sim/support/note.h"

const Library *library_option_parse(const char *typed, GError **error)
{
    if (!typed)
        fail_input(error, "--library is missing; it takes " LIBRARY_OPTION_HELP);
    return typed ? library_case_find(typed, error) : NULL;
}

static void add_phrase(GString *text, const char *separator, char *phrase)
{
    g_string_append_printf(text, "%s%s", text->len ? separator : "", phrase);
    g_free(phrase);
}

static void set_text(JsonObject *row, const char *key, const GString *text)
{
    json_object_set_string_member(row, key, text->len ? text->str : NULL);
}

static void describe_redirects(const Library *library, const LibraryAlgorithm *algorithm,
                               JsonObject *row)
{
    g_autoptr(GString) restrictions = g_string_new(NULL);
    g_autoptr(GString) redirects = g_string_new(NULL);
    if (algorithm->reorders)
        g_string_append(restrictions, "wrong for a non-commutative operation");
    const LibraryFault *fault =
        algorithm->equals ? library_fault(library, algorithm->collective, algorithm->equals) : NULL;
    if (fault)
        add_phrase(restrictions, "; ", g_strconcat("fails for ", fault->calls, NULL));
    if (algorithm->uniform_from > 2)
        add_phrase(
            restrictions, "; ",
            g_strdup_printf("needs uniform datatypes from %d ranks", algorithm->uniform_from));
    else if (algorithm->uniform_from)
        add_phrase(restrictions, "; ", g_strdup("needs uniform datatypes"));
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        if ((*param)->cuts_elements && !algorithm->uniform_from)
            add_phrase(restrictions, "; ", g_strdup("segments need uniform datatypes"));
    }
    for (const LibraryRedirect *redirect = algorithm->redirects; redirect->instead; redirect++) {
        const char *when = library_condition_text(redirect->when);
        const LibraryAlgorithm *instead =
            library_algorithm_named(library, algorithm->collective, redirect->instead);
        if (g_str_equal(redirect->instead, LIBRARY_CALL_FAILS))
            add_phrase(restrictions, "; ", g_strconcat("fails for ", when, NULL));
        else if (g_str_has_prefix(redirect->instead, LIBRARY_ACTS_AS))
            add_phrase(redirects, "; ",
                       g_strconcat(redirect->instead[1] ? redirect->instead + 1 : "another form",
                                   " for ", when, NULL));
        else if (library->family == LIBRARY_MPICH)
            add_phrase(restrictions, "; ", g_strconcat("not for ", when, NULL));
        else
            add_phrase(redirects, "; ",
                       g_strconcat(instead ? instead->name : "the default", " for ", when, NULL));
    }
    for (const LibraryInnerCall *inner = algorithm->inner; inner->collective; inner++)
        add_phrase(redirects, "; ",
                   g_strconcat("chooses its ", inner->key ? inner->key : inner->collective, " anew",
                               NULL));
    set_text(row, "restrictions", restrictions);
    set_text(row, "redirects", redirects);
}

static JsonObject *describe(const Library *library, const LibraryAlgorithm *algorithm)
{
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "library", library->name);
    json_object_set_string_member(row, "collective", algorithm->collective);
    if (library->family != LIBRARY_MPICH)
        json_object_set_int_member(row, "id", algorithm->id);
    json_object_set_string_member(row, "name", algorithm->name);
    json_object_set_string_member(row, "algorithm", algorithm->equals);
    g_autoptr(GString) params = g_string_new(NULL);
    for (const LibraryParam *const *param = algorithm->params; *param; param++)
        add_phrase(
            params, ", ",
            g_strconcat((*param)->name, (*param)->per_job ? " (one for all rules)" : "", NULL));
    set_text(row, "parameters", params);
    describe_redirects(library, algorithm, row);
    return row;
}

gboolean library_option_list(const char *typed, const char *collective, GError **error)
{
    const Library *library = library_option_parse(typed, error);
    if (!library)
        return FALSE;
    g_autoptr(JsonArray) rows = json_array_new();
    const LibraryAlgorithm *algorithm = NULL;
    while ((algorithm = library_next_algorithm(library, collective, algorithm)))
        json_array_add_object_element(rows, describe(library, algorithm));
    if (json_array_get_length(rows) == 0)
        note("%s offers no choice for %s", library->title, collective);
    if (!library->observed)
        note("what follows was read from the source of %s, and not run", library->title);
    return output_rows(rows,
                       (const char *const[]){"collective", "id", "name", "algorithm", "parameters",
                                             "restrictions", "redirects", NULL},
                       error);
}
