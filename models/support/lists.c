#include "models/support/lists.h"

GStrv list_split(const char *text)
{
    GStrv entries = text ? g_strsplit(text, ",", -1) : NULL;
    for (char **entry = entries; entry && *entry; entry++)
        g_strstrip(*entry);
    return entries;
}

static int compare_numbers(const void *a, const void *b)
{
    gint64 x = *(const gint64 *)a, y = *(const gint64 *)b;
    return (x > y) - (x < y);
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
