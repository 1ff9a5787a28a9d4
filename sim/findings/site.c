#include "sim/findings/site.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

enum { MOST_LINES = 3 };

/* The loaded object that holds `address`, or NULL. The main program's has an empty name. */
static const struct link_map *object_of(const void *address)
{
    Dl_info info;
    struct link_map *object = NULL;
    return dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

gboolean site_in_module(const void *address)
{
    const struct link_map *object = object_of(address);
    return object && g_str_has_suffix(object->l_name, SITE_MODULE_SUFFIX);
}

gboolean site_in_library(const void *address)
{
    const struct link_map *object = object_of(address);
    return object && *object->l_name && !site_in_module(address);
}

char *site_mark(void *const *frames, int length)
{
    gboolean module = FALSE;
    for (int i = 0; i < length; i++)
        module |= site_in_module(frames[i]);
    GString *mark = g_string_new(module ? "<<module" : "<<worker");
    for (int i = 0; i < length; i++) {
        const struct link_map *object = object_of(frames[i]);
        /* A return address is just past its call. */
        if (module ? site_in_module(frames[i]) : object && !*object->l_name)
            g_string_append_printf(mark, " %" G_GSIZE_MODIFIER "x",
                                   (gsize)frames[i] - object->l_addr - 1);
    }
    return g_string_free(g_string_append(mark, ">>"), FALSE);
}

/* The path to show, or NULL for code that is not the algorithm's. */
static char *shown_path(const char *path, gboolean module)
{
    if (!module) {
        const char *inside = g_strrstr(path, "algorithms/");
        return inside && !g_str_has_prefix(inside, "algorithms/call.") ? g_strdup(inside) : NULL;
    }
    if (*path == '?' || g_str_has_suffix(path, "<stdin>") || strstr(path, "/include/c++/") ||
        g_str_has_suffix(path, "/cxx_support.h"))
        return NULL;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *whole = g_canonicalize_filename(path, here);
    gboolean below = g_str_has_prefix(whole, here) && whole[strlen(here)] == '/';
    return g_utf8_make_valid(below ? whole + strlen(here) + 1 : whole, -1);
}

/* One line for each frame, inlined ones included: "path:line", perhaps with more after it. */
static GStrv look_up(const char *program, const char *addresses)
{
    if (!*addresses)
        return g_new0(char *, 1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) each = g_strsplit(addresses, " ", -1);
    g_strv_builder_add_many(builder, "addr2line", "--inlines", "-e", program, NULL);
    g_strv_builder_addv(builder, (const char **)each + 1);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *output = NULL;
    g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                 &output, NULL, NULL, NULL);
    return g_strsplit(output ? output : "", "\n", -1);
}

typedef struct {
    const SitePrograms *programs;
    char *file;
    int line;
} Resolution;

static gboolean resolve_mark(const GMatchInfo *match, GString *text, gpointer data)
{
    Resolution *resolution = data;
    g_autofree char *program = g_match_info_fetch(match, 1);
    g_autofree char *addresses = g_match_info_fetch(match, 2);
    gboolean module = g_str_equal(program, "module") && resolution->programs->module;
    g_auto(GStrv) frames =
        look_up(module ? resolution->programs->module : resolution->programs->worker, addresses);

    int shown = 0;
    g_autofree char *previous = NULL;
    for (char **frame = frames; *frame && shown < MOST_LINES; frame++) {
        char *colon = strrchr(*frame, ':');
        int line = colon ? (int)g_ascii_strtoll(colon + 1, NULL, 10) : 0;
        g_autofree char *whole = line > 0 ? g_strndup(*frame, colon - *frame) : NULL;
        g_autofree char *path = whole ? shown_path(whole, module) : NULL;
        if (!path)
            continue;
        const char *joint = shown == 0 ? "" : shown == 1 ? " (called from " : ", ";
        if (g_strcmp0(path, previous) == 0)
            g_string_append_printf(text, "%sline %d", joint, line);
        else
            g_string_append_printf(text, "%s%s:%d", joint, path, line);
        g_free(previous);
        previous = g_strdup(path);
        shown++;
        if (!resolution->file) {
            resolution->file = g_steal_pointer(&path);
            resolution->line = line;
        }
    }
    g_string_append(text, shown == 0 ? "an unknown line" : shown > 1 ? ")" : "");
    return FALSE;
}

char *site_resolve(const char *message, const SitePrograms *programs, char **file, int *line)
{
    g_autoptr(GRegex) marks = g_regex_new("<<(module|worker)([ 0-9a-f]*)>>", 0, 0, NULL);
    Resolution resolution = {.programs = programs};
    char *text = g_regex_replace_eval(marks, message, -1, 0, 0, resolve_mark, &resolution, NULL);
    *file = resolution.file;
    *line = resolution.line;
    return text;
}
