/* Which rank counts are sampled, and which others each of them speaks for. */
#pragma once

#include <glib.h>

typedef struct {
    int min, max;
    int sample; /* outside the span when there is no timing within it */
} RankSpan;

static inline gboolean span_holds_sample(const RankSpan *span)
{
    return span->min <= span->sample && span->sample <= span->max;
}

/* Every count up to `all_up_to` is sampled, and every power of two. The rest of each doubling is
 * cut into `parts`; if those are several, the count after a power of two is sampled too. */
typedef struct {
    int all_up_to, parts;
    gboolean round_counts; /* the first of each part is sampled too, as a radix divides it */
} SpanDensity;

/* Spans from the first to the last of `listed` (gint64, rising), each of which is sampled. The
 * samples are multiples of `unit` ranks, as the listed counts are, and the density counts units. */
GArray *spans_plan(const GArray *listed, int unit, SpanDensity density);

/* The same range when there are timings for `listed` and no others. */
GArray *spans_around(const GArray *listed);
