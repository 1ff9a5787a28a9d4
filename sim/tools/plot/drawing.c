#include "sim/tools/plot/drawing.h"

#include <gio/gio.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "models/support/lists.h"
#include "models/support/units.h"
#include "models/table/table.h"
#include "sim/case/case.h"
#include "sim/support/note.h"
#include "sim/support/paths.h"

static void set_text(JsonObject *request, const char *key, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    json_object_set_string_member(request, key, valid);
}

static gboolean set_list(JsonObject *request, const char *key, const char *text, ListSteps steps,
                         GError **error)
{
    JsonArray *values = json_array_new();
    json_object_set_array_member(request, key, values);
    if (!text)
        return TRUE;
    g_autoptr(GArray) list = units_parse_list(text, steps, 0, G_MAXINT64, error);
    if (!list)
        g_prefix_error(error, "--%s: ", key);
    for (guint i = 0; list && i < list->len; i++)
        json_array_add_int_element(values, g_array_index(list, gint64, i));
    return list != NULL;
}

/* Other words stay: a benchmark's results also have subjects such as pingpong. */
static char *usual_names(const char *collectives)
{
    g_auto(GStrv) names = list_split(collectives);
    for (char **name = names; name && *name; name++) {
        CollCollective collective;
        if (case_parse_collective(*name, &collective, NULL)) {
            g_free(*name);
            *name = g_strdup(coll_collectives[collective].name);
        }
    }
    return names ? g_strjoinv(",", names) : NULL;
}

/* A table is drawn only if `select` and `export` would take it. */
static gboolean check_table(const char *text, const char *path, GError **error)
{
    if (text[strspn(text, " \t\r\n")] != '{' || !strstr(text, "\"collsim-table\""))
        return TRUE;
    g_autoptr(JsonNode) root = json_parse_text(text, path, error);
    g_autoptr(Table) table = root ? table_from_json(root, path, error) : NULL;
    return table != NULL;
}

static gboolean set_files(JsonObject *request, char **paths, GError **error)
{
    JsonArray *files = json_array_new();
    json_object_set_array_member(request, "files", files);
    for (; *paths; paths++) {
        g_autofree char *text = files_read_text(*paths, error);
        if (!text || !check_table(text, *paths, error))
            return FALSE;
        JsonObject *file = json_object_new();
        set_text(file, "name", *paths);
        set_text(file, "text", text);
        json_array_add_object_element(files, file);
    }
    return TRUE;
}

static GSubprocess *start_script(GError **error)
{
    g_autofree char *script = paths_data("scripts/draw.py");
    g_autofree char *collsim = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                  G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_setenv(launcher, "MPLBACKEND", "agg", TRUE);
    /* -E keeps out the modules of whichever Python the user's shell has loaded. */
    return g_subprocess_launcher_spawn(launcher, error, COLLSIM_PYTHON, "-B", "-E", "-X", "utf8",
                                       script, collsim, NULL);
}

/* The script reads the request, and writes the file's bytes to standard output. */
static GBytes *run_script(JsonObject *request, GError **error)
{
    g_autoptr(GSubprocess) script = start_script(error);
    g_autofree char *text = json_object_to_text(request, FALSE);
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(GBytes) output = NULL, log = NULL;
    if (!script || !g_subprocess_communicate(script, input, NULL, &output, &log, error)) {
        g_prefix_error(error, "cannot draw with " COLLSIM_PYTHON ": ");
        return NULL;
    }
    g_autofree char *said = g_strndup(g_bytes_get_data(log, NULL), g_bytes_get_size(log));
    if (said)
        g_strchomp(said);
    if (!g_subprocess_get_successful(script)) {
        fail_input(error, "%s", said ? said : "the drawing script was killed");
        return NULL;
    }
    if (said)
        note("%s", said);
    return g_steal_pointer(&output);
}

gboolean drawing_run(const DrawingOptions *options, JsonObject *request, char **paths,
                     GError **error)
{
    set_text(request, "title", options->title);
    g_autofree char *collectives = usual_names(options->collectives);
    set_text(request, "collective", collectives);
    if (!set_list(request, "ranks", options->ranks, LIST_EVERY, error) ||
        !set_list(request, "size", options->sizes, LIST_DOUBLING, error) ||
        !set_files(request, paths, error))
        return FALSE;
    g_autoptr(GBytes) made = run_script(request, error);
    return made && files_write(options->output, g_bytes_get_data(made, NULL),
                               (gssize)g_bytes_get_size(made), error);
}
