#include "models/support/hostlist.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/lists.h"

enum { MAX_NAMES = 1 << 20, MAX_BRACKETS = 8, MAX_NAME_BYTES = 255 };

GStrv hostlist_split(const char *list)
{
    g_autoptr(GStrvBuilder) entries = g_strv_builder_new();
    gboolean bracketed = FALSE;
    for (const char *start = list, *at = list;; at++) {
        bracketed = *at == '[' || (bracketed && *at != ']');
        if (*at && (bracketed || *at != ','))
            continue;
        g_autofree char *entry = g_strndup(start, at - start);
        g_strv_builder_add(entries, g_strstrip(entry));
        if (!*at)
            return g_strv_builder_end(entries);
        start = at + 1;
    }
}

/* "01-03,7" gives 01, 02, 03 and 7. */
static GPtrArray *expand_numbers(const char *text, guint most, GError **error)
{
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) ranges = list_split(*text ? text : " ");
    for (char **range = ranges; *range; range++) {
        g_auto(GStrv) ends = g_strsplit(*range, "-", 2);
        guint64 first, last;
        if (!ends[0] || strlen(ends[0]) > MAX_NAME_BYTES ||
            !g_ascii_string_to_unsigned(ends[0], 10, 0, G_MAXINT64, &first, NULL) ||
            !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, G_MAXINT64, &last,
                                        NULL)) {
            fail_input(error, "'%s' in brackets is not a number or a rising range such as 01-16",
                       *range);
            return NULL;
        }
        if (numbers->len + (last - first) >= most) {
            fail_input(error, "more hosts than the limit of %d", MAX_NAMES);
            return NULL;
        }
        for (guint64 number = first; number <= last; number++)
            g_ptr_array_add(numbers,
                            g_strdup_printf("%0*" G_GUINT64_FORMAT, (int)strlen(ends[0]), number));
    }
    return g_steal_pointer(&numbers);
}

static GPtrArray *append_each(const GPtrArray *stems, const GPtrArray *numbers, const char *text)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < stems->len; i++)
        for (guint j = 0; j < numbers->len; j++)
            g_ptr_array_add(names, g_strconcat(stems->pdata[i], numbers->pdata[j], text, NULL));
    return names;
}

/* `parts` alternate between plain text and what stood in brackets. */
static gboolean check_shape(const char *entry, GStrv parts, GError **error)
{
    guint brackets = g_strv_length(parts) / 2;
    gsize plain_bytes = 0;
    for (guint i = 0; i < g_strv_length(parts); i += 2) {
        if (strpbrk(parts[i], "[]"))
            return fail_input(error, "'%s' has a bracket without its partner", entry);
        if (brackets > MAX_BRACKETS)
            return fail_input(error, "more brackets than the limit of %d", MAX_BRACKETS);
        plain_bytes += strlen(parts[i]);
    }
    return !brackets || plain_bytes <= MAX_NAME_BYTES ||
           fail_input(error, "a host's name is longer than the limit of %d", MAX_NAME_BYTES);
}

GStrv hostlist_expand(const char *entry, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\[([^][]*)\\]", entry, G_REGEX_RAW, 0);
    if (!check_shape(entry, parts, error))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_ptr_array_add(names, g_strdup(parts[0] ? parts[0] : ""));
    for (guint i = 1; i < g_strv_length(parts); i += 2) {
        g_autoptr(GPtrArray) numbers = expand_numbers(parts[i], MAX_NAMES / names->len, error);
        if (!numbers)
            return NULL;
        g_autoptr(GPtrArray) stems = g_steal_pointer(&names);
        names = append_each(stems, numbers, parts[i + 1]);
    }
    return (GStrv)g_ptr_array_free(g_steal_pointer(&names), FALSE);
}
