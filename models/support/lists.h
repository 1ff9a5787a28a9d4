/* Lists of words and of whole numbers. */
#pragma once

#include <glib.h>

/* Negative, zero or positive, as a sort wants it. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The entries between commas, without blanks around them. NULL for NULL. */
GStrv list_split(const char *text);

/* The place of `word` among the NULL-terminated `names`, in either case; or -1. */
int list_find(const char *const *names, const char *word);

/* Adds `text` to an array of strings and returns TRUE, unless an equal one is there. */
gboolean list_add_once(GPtrArray *texts, const char *text);

/* The same for a note, which the array then owns. */
void list_add_note(GPtrArray *notes, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

/* Makes a GArray of gint64 rise, without repeats. */
void list_sort_unique(GArray *numbers);

/* Adds `number` to a rising GArray of gint64, unless it is there. */
void list_insert(GArray *numbers, gint64 number);

/* Whether `number` lies between the ends of a rising GArray of gint64. NULL spans all. */
gboolean list_spans(const GArray *numbers, gint64 number);
