#include "sim/cli/common/repeated_options.h"

#include <string.h>

#include "sim/support/note.h"

typedef struct {
    char *name, *letter; /* "--output" and "-o" */
    gboolean is_list, may_repeat;
    const char *last_value; /* NULL until the option is met */
    guint first_place;      /* of its first value among the merged words */
} Option;

static void option_clear(gpointer option)
{
    g_free(((Option *)option)->name);
    g_free(((Option *)option)->letter);
}

/* GOption does not list its options, but its help text does. */
static GArray *options_with_values(const char *help)
{
    GArray *options = g_array_new(FALSE, FALSE, sizeof(Option));
    g_array_set_clear_func(options, option_clear);
    g_autoptr(GRegex) line =
        g_regex_new("^  (?:(-\\w), )?(--[\\w-]+)=(\\S+)(.*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, help, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *value = g_match_info_fetch(match, 3), *text = g_match_info_fetch(match, 4);
        Option option = {.name = g_match_info_fetch(match, 2),
                         .letter = g_match_info_fetch(match, 1),
                         .is_list = g_str_equal(value, "LIST"),
                         .may_repeat = strstr(text, "may repeat") != NULL};
        g_array_append_val(options, option);
    }
    return options;
}

static Option *find_option(GArray *options, const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    for (guint i = 0; *word && i < options->len; i++) {
        Option *option = &g_array_index(options, Option, i);
        if (g_str_equal(name, option->name) || g_str_equal(word, option->letter))
            return option;
    }
    return NULL;
}

static void add_value(GPtrArray *words, Option *option, const char *value)
{
    if (option->last_value && option->is_list) {
        g_autofree char *earlier = words->pdata[option->first_place];
        words->pdata[option->first_place] = g_strconcat(earlier, ",", value, NULL);
        return;
    }
    if (!option->last_value)
        option->first_place = words->len;
    else if (!option->may_repeat)
        note("warning: %s is given more than once, but takes one value: '%s' replaces '%s'",
             option->name, value, option->last_value);
    option->last_value = value;
    g_ptr_array_add(words, g_strconcat(option->name, "=", value, NULL));
}

GStrv repeated_options_merge(const char *help, char *const *argv)
{
    g_autoptr(GArray) options = options_with_values(help);
    GPtrArray *words = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    gboolean options_ended = FALSE;
    for (char *const *word = argv; *word; word++) {
        options_ended |= g_str_equal(*word, "--");
        Option *option = options_ended ? NULL : find_option(options, *word);
        const char *equals = strchr(*word, '=');
        if (option && (equals || word[1]))
            add_value(words, option, equals ? equals + 1 : *++word);
        else
            g_ptr_array_add(words, g_strdup(*word));
    }
    return (GStrv)g_ptr_array_free(words, FALSE);
}
