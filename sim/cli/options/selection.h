/* One entry of --algorithm: an algorithm, or something that chooses one for each case. */
#pragma once

#include "models/library/facts/library.h"
#include "sim/case/setup.h"

typedef struct {
    char *label; /* as the user wrote it */
    const char *algorithm;
    gboolean loaded;
    Table *table;   /* of table:FILE */
    LibraryJob job; /* of default:LIBRARY */
} Selection;

/* A Selection for each entry of the comma-separated `list`; "all" stands for every built-in.
 * `loaded` names the user's functions. */
GPtrArray *selection_parse_list(CollCollective collective, const char *list, char *const *loaded,
                                GError **error);

/* Fills in the algorithm of `call`. A note says where that differs from what a library runs. */
gboolean selection_apply(const Selection *selection, const Setup *setup, Case *call,
                         GError **error);
