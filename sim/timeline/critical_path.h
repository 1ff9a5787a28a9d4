/* The chain of work and messages that decided a run's time. */
#pragma once

#include "sim/timeline/timeline.h"

/* A span, or a message on its way: the other index is TIMELINE_NONE. */
typedef struct {
    gint64 start, end;
    int span, message;
} PathStep;

/* PathSteps from time 0 to the last rank's return, without gaps. */
GArray *critical_path_find(const Timeline *timeline);

/* The keys that --explain adds to a result, ending with NULL. */
extern const char *const critical_path_keys[];

/* The microseconds of the path that go with each of those keys, as doubles. */
GArray *critical_path_explain(const Timeline *timeline, const GArray *path);
