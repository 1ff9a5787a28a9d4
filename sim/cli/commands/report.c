#include "sim/cli/common/command.h"
#include "sim/cli/options/drawing_options.h"

static gboolean report(GOptionContext *context, GStrv *argv, GError **error)
{
    DrawingOptions options = {0};
    drawing_options_add(&options, context);
    if (!command_parse(context, argv, 1, -1, error) ||
        !drawing_output_format("-o", options.output, (const char *[]){"html", "htm", NULL}, error))
        return FALSE;
    g_autoptr(JsonObject) request = json_object_new();
    json_object_set_string_member(request, "format", "html");
    return drawing_run(&options, request, *argv, error);
}

const Command report_command = {"report", "RESULTS...",
                                "Write one self-contained HTML page from any results",
                                "collsim report table.json audit.json -o report.html", report};
