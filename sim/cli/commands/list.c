#include <stdio.h>

#include "sim/case/case.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/library_option.h"

/* A table cell is one line of text, where JSON has a list. */
static void set_list(JsonObject *row, const char *key, JsonArray *list, GString *text)
{
    if (output_format() == FORMAT_JSON)
        json_object_set_array_member(row, key, json_array_ref(list));
    else
        json_object_set_string_member(row, key, text->len ? text->str : NULL);
}

static JsonObject *describe_parameter(const CollParam *parameter)
{
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "name", parameter->name);
    json_object_set_string_member(object, "default", parameter->preset);
    json_object_set_string_member(object, "help", parameter->help);
    return object;
}

static void add_parameters(JsonObject *row, const CollAlgorithm *algorithm)
{
    g_autoptr(JsonArray) list = json_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (const CollParam *const *each = algorithm->params; *each; each++) {
        json_array_add_object_element(list, describe_parameter(*each));
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", (*each)->name,
                               (*each)->preset);
        for (const char *const *word = (*each)->words; word && *word; word++)
            if (!g_str_equal(*word, (*each)->preset))
                g_string_append_printf(text, "|%s", *word);
    }
    set_list(row, "parameters", list, text);
}

static void add_restrictions(JsonObject *row, const CollAlgorithm *algorithm)
{
    g_autoptr(JsonArray) list = json_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned bit = 1; bit <= algorithm->restrictions; bit <<= 1) {
        if (algorithm->restrictions & bit) {
            json_array_add_string_element(list, coll_restriction_text(bit));
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", coll_restriction_text(bit));
        }
    }
    set_list(row, "restrictions", list, text);
}

static JsonObject *algorithm_row(const CollAlgorithm *algorithm)
{
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective", coll_collectives[algorithm->collective].name);
    json_object_set_string_member(row, "algorithm", algorithm->name);
    json_object_set_string_member(row, "summary", algorithm->summary);
    add_parameters(row, algorithm);
    add_restrictions(row, algorithm);
    json_object_set_boolean_member(row, "logarithmic", algorithm->logarithmic);
    json_object_set_string_member(row, "cost", algorithm->cost_formula);
    return row;
}

static gboolean list(GOptionContext *context, GStrv *argv, GError **error)
{
    static const char *const columns[] = {"collective",   "algorithm", "parameters",
                                          "restrictions", "cost",      NULL};
    CollCollective only = COLL_N_COLLECTIVES;
    g_autofree char *library_name = NULL;
    const GOptionEntry entries[] = {{"library", 0, 0, G_OPTION_ARG_FILENAME, &library_name,
                                     "List what a library has: " LIBRARY_OPTION_HELP, "LIBRARY"},
                                    G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
    output_add_option(context);
    if (!command_parse(context, argv, 0, 1, error) ||
        ((*argv)[0] && !case_parse_collective((*argv)[0], &only, error)))
        return FALSE;
    if (library_name)
        return library_option_list(library_name, (*argv)[0] ? coll_collectives[only].name : NULL,
                                   error);
    g_autoptr(JsonArray) rows = json_array_new();
    for (const CollAlgorithm *const *each = coll_catalog; *each; each++)
        if (only == COLL_N_COLLECTIVES || only == (*each)->collective)
            json_array_add_object_element(rows, algorithm_row(*each));
    if (!output_rows(rows, columns, error))
        return FALSE;
    if (output_format() == FORMAT_TABLE)
        printf("\n%s", coll_cost_legend);
    return TRUE;
}

const Command list_command = {"list", "[COLLECTIVE]",
                              "List the algorithms with their parameters, restrictions and cost",
                              "collsim list allreduce", list};
