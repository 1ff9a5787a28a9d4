#include "models/support/lists.h"

GStrv list_split(const char *text)
{
    GStrv entries = text ? g_strsplit(text, ",", -1) : NULL;
    for (char **entry = entries; entry && *entry; entry++)
        g_strstrip(*entry);
    return entries;
}

int list_find(const char *const *names, const char *word)
{
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(word, names[i]) == 0)
            return i;
    return -1;
}

gboolean list_add_once(GPtrArray *texts, const char *text)
{
    if (g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        return FALSE;
    g_ptr_array_add(texts, (gpointer)text);
    return TRUE;
}

void list_add_note(GPtrArray *notes, const char *format, va_list arguments)
{
    char *text = g_strdup_vprintf(format, arguments);
    if (!list_add_once(notes, text))
        g_free(text);
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

void list_sort_unique(GArray *numbers)
{
    g_array_sort(numbers, compare_numbers);
    guint kept = 0;
    for (guint i = 0; i < numbers->len; i++)
        if (!kept || g_array_index(numbers, gint64, i) != g_array_index(numbers, gint64, kept - 1))
            g_array_index(numbers, gint64, kept++) = g_array_index(numbers, gint64, i);
    g_array_set_size(numbers, kept);
}

void list_insert(GArray *numbers, gint64 number)
{
    guint at = numbers->len;
    while (at > 0 && g_array_index(numbers, gint64, at - 1) > number)
        at--;
    if (at == 0 || g_array_index(numbers, gint64, at - 1) != number)
        g_array_insert_val(numbers, at, number);
}

gboolean list_spans(const GArray *numbers, gint64 number)
{
    return !numbers || (g_array_index(numbers, gint64, 0) <= number &&
                        number <= g_array_index(numbers, gint64, numbers->len - 1));
}
