/* Looking up a word that a user typed. */
#pragma once

#include <glib.h>

/* In lower case, without blanks, - and _. */
char *names_fold(const char *name);

/* The index of `typed` in the NULL-terminated `names`, after names_fold().
 * Otherwise -1, and an error that calls it an unknown `what` and suggests the nearest. */
int names_find(const char *what, const char *typed, const char *const *names, GError **error);
