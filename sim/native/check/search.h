/* Runs the sweep of one collective under one setting, and boils its failures down to findings. */
#pragma once

#include "sim/native/check/calls.h"
#include "sim/native/check/launch.h"

typedef struct {
    CollCollective collective;
    Forced forced;
    GStrv environment; /* empty for the library as it is */
    gboolean tuned; /* the environment is the user's tuning, which only answers for what it adds */
} Subject;

typedef struct {
    LiveCall call; /* the simplest that failed */
    Ending ending;
    gboolean repeats;    /* it failed in a job of its own */
    gboolean by_default; /* the call also fails without the subject's environment */
    GArray *ranks;       /* gint64: the rank counts on which it was seen */
    GArray *patterns;    /* of LiveCall: calls that resemble one are taken for this finding */
} LiveFinding;

typedef struct {
    Launcher launcher;
    CallLimits limits;
    GArray *ranks; /* gint64, rising */
    guint passed, failed, left_out;
} Search;

/* Of LiveFinding. */
GPtrArray *search_subject(Search *search, const Subject *subject, GError **error);
