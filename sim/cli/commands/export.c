#include <stdio.h>

#include "models/library/export/export.h"
#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/library_option.h"
#include "sim/decision/lookup.h"
#include "sim/support/names.h"
#include "sim/support/note.h"

static gboolean parse_target(const char *typed, const Library **library, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)library_names);
    g_strv_builder_add(builder, "c");
    g_auto(GStrv) targets = g_strv_builder_end(builder);
    g_autofree char *listed = g_strjoinv(", ", targets);
    if (!typed)
        return fail_input(error, "--to is missing; it takes %s", listed);
    if ((*library = library_find(typed)))
        return TRUE;
    int found = names_find("library", typed, (const char *const *)targets, error);
    *library = found < 0 ? NULL : library_find(targets[found]);
    return found >= 0;
}

/* Only the catalogue knows whether an algorithm that a rule names needs a commutative operation. */
static void complete_ordered_rules(Table *table)
{
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        CollCollective collective = 0;
        case_parse_collective(row->collective, &collective, NULL);
        for (guint j = 0; j < row->rules->len; j++) {
            TableRule *rule = row->rules->pdata[j];
            char **ordered = &rule->ordered_algorithm;
            g_autoptr(CollChoice) choice =
                case_parse_algorithm(collective, *ordered ? *ordered : rule->algorithm, NULL);
            if (choice && coll_choice_restrictions(choice) & COLL_NEEDS_COMMUTATIVE) {
                g_free(*ordered);
                *ordered = g_strdup(TABLE_LIBRARY_DEFAULT);
            }
        }
    }
}

/* Rules reach further than what the table was tuned on, so the user is told. */
static void note_reach(const Table *table, const ExportOptions *options, Export *result)
{
    g_autofree char *nodes = table_describe_nodes(table);
    char *beyond = table_unmeasured_note(table);
    const char *elsewhere =
        !options->library
            ? "collsim_select_ppn() takes the nearest, and collsim_select() the lowest"
        : result->follows_nodes && options->library->family != LIBRARY_OPEN_MPI
            ? "a number that is near takes those rules untimed"
            : "with another number its rules still apply, and may be much slower than the default";
    if (nodes)
        g_ptr_array_add(result->notes,
                        g_strdup_printf("the table was tuned at %s; %s", nodes, elsewhere));
    if (beyond)
        g_ptr_array_add(result->notes, beyond);
}

static gboolean print_result(const Export *result, const ExportOptions *options, GError **error)
{
    g_ptr_array_add(result->flags, NULL);
    g_ptr_array_add(result->notes, NULL);
    g_autofree char *flags = g_strjoinv(" ", (GStrv)result->flags->pdata);
    if (output_format() == FORMAT_TABLE) {
        for (GStrv text = (GStrv)result->notes->pdata; *text; text++)
            note("%s", *text);
        if (!options->library)
            printf("%s defines collsim_select() and collsim_select_ppn()\n", options->path);
        else if (options->library->family == LIBRARY_MPICH)
            printf("%s mpirun ...\n", flags);
        else
            printf("mpirun %s ...\n", flags);
        return TRUE;
    }
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "library", options->library ? options->library->name : "c");
    json_object_set_string_member(row, "file", options->path);
    json_object_set_string_member(row, "flags", flags);
    json_object_set_array_member(row, "notes", json_array_from_strv((GStrv)result->notes->pdata));
    if (result->upper_path)
        json_object_set_string_member(row, "second_file", result->upper_path);
    g_autoptr(JsonArray) rows = json_array_new();
    json_array_add_object_element(rows, row);
    return output_rows(rows, (const char *const[]){NULL}, error);
}

static gboolean write_files(const Export *result, const char *output, GError **error)
{
    const GString *upper = result->upper_text;
    return (!upper || files_write(result->upper_path, upper->str, (gssize)upper->len, error)) &&
           files_write(output, result->text->str, (gssize)result->text->len, error);
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    g_autofree char *target = NULL, *output = NULL, *mpich = NULL;
    ExportOptions options = {0};
    const GOptionEntry entries[] = {
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &target, LIBRARY_OPTION_HELP "; or c", "LIBRARY|c"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The file to write", "FILE"},
        {"assume-commutative", 0, 0, G_OPTION_ARG_NONE, &options.assume_commutative,
         "Keep algorithms that are wrong for non-commutative operations", NULL},
        {"assume-uniform-types", 0, 0, G_OPTION_ARG_NONE, &options.assume_uniform_types,
         "Keep algorithms that fail when ranks pass different datatypes", NULL},
        {"extrapolate", 0, 0, G_OPTION_ARG_NONE, &options.extrapolate,
         "Apply the nearest rules outside the tuned rank counts", NULL},
        {"mpich", 0, 0, G_OPTION_ARG_FILENAME, &mpich,
         "MPICH's prefix, library or complete tree (default: search PATH)", "PATH"},
        G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
    output_add_option(context);
    if (!command_parse(context, argv, 1, 1, error) ||
        !parse_target(target, &options.library, error))
        return FALSE;
    if (!output)
        return fail_input(error, "-o is missing; it names the file to write");
    g_autoptr(Table) table = lookup_load((*argv)[0], error);
    if (!table || !command_check_output(output, error))
        return FALSE;
    complete_ordered_rules(table);
    /* Ranks on other nodes may start in another folder. */
    g_autofree char *path = g_canonicalize_filename(output, NULL);
    options.path = path;
    options.mpich = mpich;
    g_autoptr(Export) result = export_table(table, &options, error);
    if (result)
        note_reach(table, &options, result);
    return result && write_files(result, output, error) && print_result(result, &options, error);
}

const Command export_command = {"export", "TABLE.json",
                                "Write a decision table as an MPI library's tuning file, or as C",
                                "collsim export table.json --to openmpi-5.0 -o tuned.rules", run};
