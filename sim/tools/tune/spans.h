/* Which rank counts are sampled, and which others each of them speaks for. */
#pragma once

#include "sim/tools/tune/space.h"

typedef struct {
    int min, max;
    int sample; /* outside the span when there is no timing within it */
} RankSpan;

static inline gboolean is_power_of_two(int ranks)
{
    return (ranks & (ranks - 1)) == 0;
}

static inline gboolean span_holds_sample(const RankSpan *span)
{
    return span->min <= span->sample && span->sample <= span->max;
}

/* Spans from the first to the last of `listed` (gint64, rising), each of which is sampled. They
 * depend on the model but on no simulation, so guided and exhaustive searches share them. */
GArray *spans_plan(const Space *space, const GArray *listed);

/* The same range when there are timings for `listed` and no others. */
GArray *spans_around(const GArray *listed);
