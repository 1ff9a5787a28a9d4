/* The measurements that settle most about a table. */
#pragma once

#include "sim/tools/confirm/points.h"

typedef enum { PICK_LARGE_GAIN, PICK_IN_DOUBT } PickReason;

/* One contender to measure at one point. */
typedef struct {
    const SampledPoint *point;
    int contender;
    PickReason reason;
} Pick;

/* The largest job that may be measured. */
typedef struct {
    int ranks, nodes;
} JobLimit;

/* At most `limit` Picks, the most useful first, at points of some weight within `largest`. A point
 * gets its rule, its default and its runner-up, or what it lacks of them. */
GArray *picks_make(const GArray *points, int limit, JobLimit largest);
