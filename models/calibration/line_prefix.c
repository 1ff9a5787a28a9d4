/* Logs put something before each line: a time, a rank, a host, a job's name. The heading of a table
 * shows what, since it is known where a heading starts. */
#include <string.h>

#include "models/calibration/readers.h"

enum { LONGEST_PREFIX = 400 };

typedef struct {
    GRegex *shape; /* the same marks between any numbers and words; NULL if there is no prefix */
    GRegex *words; /* as many words before a row of numbers, for a prefix whose shape varies */
} LinePrefix;

static void prefix_clear(LinePrefix *prefix)
{
    g_clear_pointer(&prefix->shape, g_regex_unref);
    g_clear_pointer(&prefix->words, g_regex_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinePrefix, prefix_clear)

static gboolean generalise(const GMatchInfo *token, GString *pattern, G_GNUC_UNUSED gpointer unused)
{
    g_autofree char *text = g_match_info_fetch(token, 1);
    g_autofree char *literal = g_regex_escape_string(text, -1);
    g_string_append(pattern, "\\s*+");
    if (!text[strspn(text, "0123456789")])
        g_string_append(pattern, "\\d++");
    else
        g_string_append(pattern, g_unichar_isalnum(g_utf8_get_char(text)) ? "\\d*+\\w++" : literal);
    return FALSE;
}

/* `text` has no blanks at its end. */
static void prefix_learn(LinePrefix *prefix, const char *text)
{
    prefix_clear(prefix);
    if (!*text || strlen(text) > LONGEST_PREFIX)
        return;
    g_autoptr(GRegex) token = g_regex_new("\\s*([^\\W_]\\w*|\\S)", 0, 0, NULL);
    g_autofree char *marks = g_regex_replace_eval(token, text, -1, 0, 0, generalise, NULL, NULL);
    g_autofree char *shape = g_strconcat("^", marks, "(?:(?<!\\w)|(?!\\S))", NULL);
    g_auto(GStrv) parts = g_regex_split_simple("(?<=\\S)\\s+", text, 0, 0);
    g_autofree char *words =
        g_strdup_printf("^(?!\\s*\\d+\\s)(?:\\s*+\\S++){%u}(?=(?:\\s++\\d[\\d.,;eE+-]*+){2,}\\s*$)",
                        g_strv_length(parts));
    prefix->shape = g_regex_new(shape, 0, 0, NULL);
    prefix->words = g_regex_new(words, 0, 0, NULL);
}

static void prefix_remove(const LinePrefix *prefix, char *line)
{
    GRegex *tried[] = {prefix->shape, prefix->words};
    for (guint i = 0; i < G_N_ELEMENTS(tried) && tried[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        int end;
        if (g_regex_match(tried[i], line, 0, &match) &&
            g_match_info_fetch_pos(match, 0, NULL, &end)) {
            memmove(line, line + end, strlen(line + end) + 1);
            return;
        }
    }
}

/* What stands before `heading` in the line, or NULL if it is no such line. */
static char *text_before(const GRegex *heading, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (!g_regex_match(heading, line, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, NULL))
        return NULL;
    return g_strchomp(g_strndup(line, start));
}

void line_prefix_remove(char **lines, const GRegex *heading)
{
    g_auto(LinePrefix) prefix = {0};
    for (; *lines; lines++) {
        g_autofree char *text = text_before(heading, *lines);
        if (text)
            prefix_learn(&prefix, text);
        prefix_remove(&prefix, *lines);
    }
}

/* What stands before a known name may also be more columns. But their names hold no numbers, do
 * not end as a label does, and are not repeated in the row below. */
static gboolean is_prefix(const char *text, const char *next_line)
{
    g_auto(LinePrefix) prefix = {0};
    prefix_learn(&prefix, text);
    return prefix.shape && g_regex_match(prefix.shape, next_line, 0, NULL) &&
           g_regex_match_simple("\\w", text, 0, 0) &&
           (g_regex_match_simple("\\b\\d|[:>]$|^\\[.*\\]$", text, 0, 0) ||
            g_str_has_prefix(next_line, text));
}

void line_prefix_remove_from_table(char **lines)
{
    g_autoptr(GRegex) header =
        g_regex_new("(?<![^\\s:>|\\]])(?:#\\s*)?(?:\"?[a-z_]+\"?[,;])*\"?(?:message |msg )?"
                    "(?:collective|algorithm|ranks|bytes|size|message_size|msg_size)(?![a-z])"
                    "(?=.*(?:time|latency|median|_us|usec|rtt|bandwidth))",
                    G_REGEX_CASELESS, 0, NULL);
    for (; lines[0] && lines[1]; lines++) {
        g_autofree char *text = text_before(header, *lines);
        if (text && is_prefix(text, lines[1])) {
            g_auto(LinePrefix) prefix = {0};
            prefix_learn(&prefix, text);
            for (; *lines; lines++)
                prefix_remove(&prefix, *lines);
            return;
        }
        /* The header has no prefix; rows need not be searched. */
        if (text && !*text)
            return;
    }
}
