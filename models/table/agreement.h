/* All ranks of a call must find the same rule, so a table goes only by what MPI makes equal. */
#pragma once

#include <glib.h>

/* FALSE for alltoallv, gatherv and scatterv, whose ranks do not know each other's sizes: a row then
 * has one rule. The size of an allgatherv is the mean of its blocks. */
gboolean table_rules_see_size(const char *collective);

/* FALSE for the v collectives, whose ranks may differ in their types: the smallest element size
 * of the table serves all. */
gboolean table_rows_see_type(const char *collective);
