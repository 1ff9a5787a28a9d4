#include "sim/sweep/cache.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    static const char *const columns[] = {"file", "results", "used_bytes", "limit_bytes", NULL};
    gboolean clear = FALSE;
    const GOptionEntry entries[] = {
        {"clear", 0, 0, G_OPTION_ARG_NONE, &clear, "Forget every result", NULL},
        G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
    output_add_option(context);
    if (!command_parse(context, argv, 0, 0, error))
        return FALSE;
    g_autoptr(Cache) cache = cache_open("", error);
    CacheUse use;
    if (!cache || (clear && !cache_clear(cache, error)) || !cache_measure(cache, &use, error))
        return FALSE;

    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "file", use.path);
    json_object_set_int_member(row, "results", use.replies);
    json_object_set_int_member(row, "used_bytes", use.bytes);
    json_object_set_int_member(row, "limit_bytes", use.limit);
    g_autoptr(JsonArray) rows = json_array_new();
    json_array_add_object_element(rows, row);
    return output_rows(rows, columns, error);
}

const Command cache_command = {
    .name = "cache",
    .arguments = "",
    .summary = "Show or clear the cache of simulated results",
    .example = "collsim cache --clear",
    .run = run,
};
