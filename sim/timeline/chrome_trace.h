/* A timeline in the Chrome trace format, which Perfetto opens. */
#pragma once

#include <json-glib/json-glib.h>

#include "sim/timeline/timeline.h"

enum { CHROME_TRACE_MAX_MESSAGES = 200000 };

/* The events as text, with the critical `path` marked. NULL past the limit. */
char *chrome_trace_events(const Timeline *timeline, const GArray *path);

/* Writes the file. `about` describes the run, and becomes its "otherData". */
gboolean chrome_trace_write(const char *path, const char *events, JsonObject *about,
                            GError **error);
