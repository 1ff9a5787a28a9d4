/* Slurm's host lists, such as n[01-04,7],gpu[1-2]-ib. */
#pragma once

#include <glib.h>

/* The entries between the commas that stand outside brackets, without blanks around them. */
GStrv hostlist_split(const char *list);

/* The names that one entry stands for, in order. A range's numbers are as wide as its first. */
GStrv hostlist_expand(const char *entry, GError **error);
