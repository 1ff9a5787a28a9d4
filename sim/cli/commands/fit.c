#include "sim/tools/fit/fit.h"
#include "models/loggp/loggp.h"
#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/machine_options.h"
#include "sim/support/note.h"

static void note_link(const char *where, const LoggpLink *link)
{
    for (int i = 0; i < link->n_segments; i++) {
        const LoggpSegment *segment = &link->segments[i];
        note("%s, %s, from %" G_GINT64_FORMAT " bytes: L %.6g ns, o %.6g + %.6g ns, g %.6g ns, "
             "G %.6g ns/B",
             where, loggp_sharing_names[link->sharing], segment->min_bytes, segment->L * 1e9,
             segment->send.fixed * 1e9, segment->receive.fixed * 1e9, segment->g * 1e9,
             segment->G * 1e9);
    }
}

static gboolean report(JsonObject *document, GError **error)
{
    static const char *const columns[] = {"collective", "algorithm",     "ranks",
                                          "ppn",        "bytes",         "smpi_us",
                                          "loggp_us",   "error_percent", NULL};
    LoggpModel model;
    JsonObject *fit = json_object_get_object_member(document, "fit");
    if (!loggp_model_from_json(document, &model, error) ||
        !output_rows(json_object_get_array_member(fit, "residuals"), columns, error))
        return FALSE;
    note_link("between nodes", &model.inter_node);
    note_link("within a node", &model.intra_node);
    g_autoptr(JsonArray) warnings = loggp_document_warnings(document);
    for (guint i = 0; i < json_array_get_length(warnings); i++)
        note("warning: %s", json_array_get_string_element(warnings, i));
    return TRUE;
}

static gboolean check_options(const MachineOptions *machine, const char *output, GError **error)
{
    if (machine->model || machine->engine || machine->placement)
        return fail_input(error, "%s has no effect on a fit",
                          machine->model    ? "--model"
                          : machine->engine ? "--engine"
                                            : "--placement");
    if (!machine->platform || !output)
        return fail_input(error, "%s is missing", output ? "--platform" : "-o MODEL.json");
    return command_check_output(output, error);
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    MachineOptions machine = {0};
    g_autofree char *output = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where to write the model", "JSON"},
        G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
    machine_options_add(&machine, context);
    output_add_option(context);
    if (!command_parse(context, argv, 0, 0, error) || !check_options(&machine, output, error))
        return FALSE;

    g_auto(PoolOptions) workers = {0};
    g_autoptr(Setup) setup = machine_options_setup(&machine, ENGINE_SMPI, error);
    if (!setup || !machine_options_workers(&machine, &workers, error))
        return FALSE;
    g_autoptr(JsonObject) document = fit_model(setup, &workers, TRUE, error);
    return document && json_write_file(output, document, error) && report(document, error);
}

const Command fit_command = {
    .name = "fit",
    .arguments = "",
    .summary = "Derive a LogGP model from a platform, and show how well it fits",
    .example = "collsim fit --platform crossbar -o model.json",
    .run = run,
};
