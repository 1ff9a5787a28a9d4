/* The call of scripts/draw.py, which makes every picture and the report. */
#pragma once

#include <json-glib/json-glib.h>

/* All but `output` may be NULL. */
typedef struct {
    char *output, *title, *collectives, *ranks, *sizes;
} DrawingOptions;

/* Adds the options and the files' contents to `request`, and writes what the script makes of it. */
gboolean drawing_run(const DrawingOptions *options, JsonObject *request, char **paths,
                     GError **error);
