/* How far a search has got, and how long the rest will take. */
#pragma once

#include <glib.h>

typedef struct {
    double total, done; /* work, in any one unit */
    gint64 started;     /* microseconds */
} TimeLeft;

/* "12%, about 3 min left" at the time `now`; only the share while it is too early to tell. */
char *time_left_describe(const TimeLeft *progress, gint64 now);

/* Names a step of so much work in the line that shows progress. */
void time_left_begin(TimeLeft *progress, const char *step, double work);
