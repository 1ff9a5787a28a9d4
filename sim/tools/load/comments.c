#include "sim/tools/load/comments.h"

#include <string.h>

#include "models/support/files.h"

/* Comments, and what must be stepped over to find them and the function after them. */
static const char tokens[] = "(?<comment>/\\*.*?(?:\\*/|\\z)|//[^\\n]*)"
                             "|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'"
                             "|(?m:^)[ \\t]*\\#(?:\\\\\\r?\\n|[^\\n/]|/(?![*/]))*+"
                             "|__attribute__\\s*\\(\\(.*?\\)\\)"
                             "|\\b(?<function>\\w++)\\s*\\(";

/* Only these beginnings, as a comment may also speak of collsim. */
static const char declaring[] =
    "^[ \\t/*!]*collsim(?:[ \\t]+(?<function>[\\w:<>]*[\\w>]))?[ \\t]*:[ \\t]*"
    "(?<clauses>(?:need|param)[^\\r\\n]*?)[ \\t.;]*(?:\\*+/)?\\r?$";

static void comment_clear(DeclaringComment *comment)
{
    g_free(comment->function);
    g_free(comment->clauses);
}

static void add_lines(GArray *comments, const GRegex *pattern, const char *text, int start, int end)
{
    g_autofree char *comment = g_strndup(text + start, end - start);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, comment, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int at = 0;
        g_match_info_fetch_pos(match, 0, &at, NULL);
        g_autofree char *function = g_match_info_fetch_named(match, "function");
        DeclaringComment found = {files_line_at(text, text + start + at),
                                  *function ? g_strdup(function) : NULL, *function != '\0',
                                  g_match_info_fetch_named(match, "clauses")};
        g_array_append_val(comments, found);
    }
}

GArray *comments_find(const char *text)
{
    GArray *comments = g_array_new(FALSE, FALSE, sizeof(DeclaringComment));
    g_array_set_clear_func(comments, (GDestroyNotify)comment_clear);
    g_autoptr(GRegex) token = g_regex_new(tokens, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GRegex) line =
        g_regex_new(declaring, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint placed = 0;
    for (g_regex_match(token, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = -1, end = -1;
        if (g_match_info_fetch_named_pos(match, "comment", &start, &end) && start >= 0)
            add_lines(comments, line, text, start, end);
        g_autofree char *function = g_match_info_fetch_named(match, "function");
        for (; function && *function && placed < comments->len; placed++)
            if (!g_array_index(comments, DeclaringComment, placed).function)
                g_array_index(comments, DeclaringComment, placed).function = g_strdup(function);
    }
    return comments;
}

gboolean comment_read(const DeclaringComment *comment, Declaration *declaration, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(comment->clauses, -1);
    g_auto(GStrv) clauses = g_strsplit(valid, ";", -1);
    for (char **clause = clauses; *clause; clause++)
        if (!declaration_read(declaration, *clause, error))
            return FALSE;
    return TRUE;
}
