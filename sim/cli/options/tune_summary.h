/* The one screen with which `tune` ends in a terminal. */
#pragma once

#include "models/table/table.h"

typedef struct {
    const Table *table;
    const char *path;
    const Table *preload; /* tuned without the library; or NULL */
    const char *preload_path;
    const char *profile; /* or NULL */
} TuneResults;

gboolean tune_summary_print(const TuneResults *results, GError **error);
