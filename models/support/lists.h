/* Lists of words and of whole numbers. */
#pragma once

#include <glib.h>

/* The entries between commas, without blanks around them. NULL for NULL. */
GStrv list_split(const char *text);

/* Makes a GArray of gint64 rise, without repeats. */
void list_sort_unique(GArray *numbers);

/* Adds `number` to a rising GArray of gint64, unless it is there. */
void list_insert(GArray *numbers, gint64 number);
