#include "models/support/hostfile.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/hostlist.h"

/* A host list, and the slots of those of its hosts that have none of their own. */
static const char line_pattern[] =
    "^(.*?[^\\s:,])(?:\\s++(?:(?:slots|cpu|count)\\s*=\\s*)?(\\d{1,9}))?"
    "(?:\\s++max[-_]slots\\s*=\\s*\\d+)?$";
static const char entry_pattern[] = "^((?:[^\\s:=[]++|\\[[^]]*+\\]?)++)(?:\\s*:\\s*(\\d{1,9}))?$";

typedef struct {
    GRegex *line, *entry;
    int ppn;
    GHashTable *seen;
    GStrvBuilder *slots;
    gint64 total;
} HostfileReader;

static gint64 slots_given(const GMatchInfo *match, gint64 otherwise)
{
    g_autofree char *given = g_match_info_fetch(match, 2);
    return given && *given ? g_ascii_strtoll(given, NULL, 10) : otherwise;
}

static gboolean add_hosts(HostfileReader *reader, const char *entry, gint64 slots, GError **error)
{
    g_auto(GStrv) hosts = hostlist_expand(entry, error);
    for (char **host = hosts; host && *host; host++) {
        gint64 count = slots;
        if (reader->ppn)
            count = g_hash_table_add(reader->seen, g_strdup(*host)) ? reader->ppn : 0;
        if ((reader->total += count) > HOSTFILE_MAX_SLOTS)
            return fail_input(error, "more slots than the limit of %d", HOSTFILE_MAX_SLOTS);
        while (count-- > 0)
            g_strv_builder_add(reader->slots, *host);
    }
    return hosts != NULL;
}

static gboolean refuse_line(const char *line, GError **error)
{
    return fail_input(error, "'%s' is not HOST, HOST:N or HOST slots=N", line);
}

static gboolean read_line(HostfileReader *reader, const char *line, GError **error)
{
    g_autoptr(GMatchInfo) whole = NULL;
    if (!g_regex_match(reader->line, line, 0, &whole))
        return refuse_line(line, error);
    g_autofree char *list = g_match_info_fetch(whole, 1);
    g_auto(GStrv) entries = hostlist_split(list);
    for (char **entry = entries; *entry; entry++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(reader->entry, *entry, 0, &match))
            return refuse_line(line, error);
        g_autofree char *hosts = g_match_info_fetch(match, 1);
        if (!add_hosts(reader, hosts, slots_given(match, slots_given(whole, 1)), error))
            return FALSE;
    }
    return TRUE;
}

GStrv hostfile_parse(const char *text, const char *path, int ppn, GError **error)
{
    g_autoptr(GRegex) line = g_regex_new(line_pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) entry = g_regex_new(entry_pattern, 0, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) slots = g_strv_builder_new();
    HostfileReader reader = {line, entry, ppn, seen, slots, 0};
    g_auto(GStrv) lines = g_strsplit(text, strchr(text, '\n') ? "\n" : "\r", -1);
    for (int i = 0; lines[i]; i++) {
        lines[i][strcspn(lines[i], "#")] = '\0';
        if (*g_strstrip(lines[i]) && !read_line(&reader, lines[i], error)) {
            g_prefix_error(error, "%s:%d: ", path, i + 1);
            return NULL;
        }
    }
    if (reader.total == 0) {
        fail_input(error, "%s names no host", path);
        return NULL;
    }
    return g_strv_builder_end(slots);
}
