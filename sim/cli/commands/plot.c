#include "sim/cli/common/command.h"
#include "sim/cli/options/drawing_options.h"
#include "sim/support/names.h"

static gboolean plot(GOptionContext *context, GStrv *argv, GError **error)
{
    /* KINDS of scripts/pictures/plot.py. */
    static const char *const kinds[] = {"size",    "ranks",        "ppn",           "map",
                                        "speedup", "speedup-size", "speedup-ranks", "speedup-ppn",
                                        "traffic", "explain",      "timeline",      "profile",
                                        NULL};
    DrawingOptions options = {0};
    g_autofree char *kind = NULL;
    const GOptionEntry entries[] = {
        {"kind", 0, 0, G_OPTION_ARG_FILENAME, &kind,
         "size, ranks, ppn, map, speedup, speedup-size, speedup-ranks, speedup-ppn, traffic, "
         "explain, timeline or profile (whichever suits the results)",
         "KIND"},
        G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
    drawing_options_add(&options, context);
    if (!command_parse(context, argv, 1, -1, error))
        return FALSE;
    const char *format = drawing_output_format("-o", options.output, picture_formats, error);
    int found = format && kind ? names_find("kind", kind, kinds, error) : 0;
    if (!format || found < 0)
        return FALSE;
    g_autoptr(JsonObject) request = json_object_new();
    json_object_set_string_member(request, "format", format);
    json_object_set_string_member(request, "kind", kind ? kinds[found] : "");
    return drawing_run(&options, request, *argv, error);
}

const Command plot_command = {"plot", "RESULTS...",
                              "Draw results, decision tables and traces as PNG, SVG or PDF",
                              "collsim plot table.json -o map.png", plot};
