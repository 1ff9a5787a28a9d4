#include <stdio.h>

#include "models/platform/plausible_node.h"
#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/machine_options.h"
#include "sim/cli/options/platform_options.h"
#include "sim/support/note.h"
#include "sim/tools/calibrate/description.h"

static gboolean describe(const char *path, GError **error)
{
    MachineOptions machine = {.platform = (char *)path, .jobs = "1", .no_cache = TRUE};
    g_autoptr(Pool) pool = machine_options_start(&machine, ENGINE_SMPI, error);
    JsonObject *description = pool ? description_new(pool, error) : NULL;
    if (!description)
        return FALSE;
    g_autoptr(JsonArray) rows = json_array_new();
    json_array_add_object_element(rows, description);
    if (output_format() != FORMAT_TABLE)
        return output_rows(rows, NULL, error);
    g_autofree char *text = description_to_text(description);
    fputs(text, stdout);
    return TRUE;
}

static gboolean write_platform(const PlatformOptions *options, const char *topology, GError **error)
{
    Platform platform;
    Figures figures;
    if (!platform_options_read(options, topology, &platform, &figures, error))
        return FALSE;
    if (!figures.stated[FIGURE_BANDWIDTH] || !figures.stated[FIGURE_LATENCY])
        return fail_input(error, "give each link's figures, such as --bandwidth 100Gbps and "
                                 "--latency 1us");
    figures_apply(&figures, &platform);
    plausible_node_add(&figures, &platform);
    g_autofree char *xml = platform_to_xml(&platform, options->comment);
    if (!options->output) {
        fputs(xml, stdout);
        return TRUE;
    }
    if (!files_write(options->output, xml, -1, error))
        return FALSE;
    note("wrote %s: %s", options->output, platform.topology.summary);
    return TRUE;
}

static gboolean platform(GOptionContext *context, GStrv *argv, GError **error)
{
    PlatformOptions options = {0};
    g_autofree char *described = NULL;
    const GOptionEntry entries[] = {{"describe", 0, 0, G_OPTION_ARG_FILENAME, &described,
                                     "Summarise this platform instead of writing one", "XML"},
                                    G_OPTION_ENTRY_NULL};
    platform_options_add(&options, context);
    g_option_context_add_main_entries(context, entries, NULL);
    output_add_option(context);
    if (!command_parse(context, argv, 0, 1, error))
        return FALSE;
    const char *topology = (*argv)[0];
    if (described && topology)
        return fail_input(error, "--describe takes no topology");
    if (described && !output_open(options.output, error))
        return FALSE;
    if (!described && !topology)
        return fail_input(error,
                          "name a topology (crossbar, fat-tree, torus or dragonfly), or give "
                          "--describe FILE");
    return described ? describe(described, error) : write_platform(&options, topology, error);
}

const Command platform_command = {
    "platform", "crossbar|fat-tree|torus|dragonfly",
    "Write a SimGrid platform from plain figures, or describe one",
    "collsim platform fat-tree --hosts 256 --bandwidth 100Gbps --latency 0.5us -o cluster.xml",
    platform};
