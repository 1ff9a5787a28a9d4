#include "sim/tools/tune/spans.h"

#include <math.h>

#include "algorithms/patterns/arithmetic.h"

static int power_of_two_below(int ranks)
{
    return 1 << (g_bit_storage((gulong)ranks) - 1);
}

/* The last count that shares a span with `first`. */
static int span_end(int first, int next_listed, SpanDensity density)
{
    int power = power_of_two_below(first), part = MAX(power / density.parts, 1);
    if (first == next_listed || first <= density.all_up_to || first == power ||
        (density.round_counts && first % part == 0) || (first == power + 1 && density.parts > 1))
        return first;
    return MIN(next_listed, (first / part + 1) * part) - 1;
}

GArray *spans_plan(const GArray *listed, int unit, SpanDensity density)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(RankSpan));
    int first = (int)(g_array_index(listed, gint64, 0) / unit), covered = first * unit - 1;
    for (guint next = 0; next < listed->len;) {
        int wanted = (int)(g_array_index(listed, gint64, next) / unit);
        int last = span_end(first, wanted, density);
        next += last == wanted;
        /* A round count flatters the algorithms whose radix divides it, so samples are odd. */
        RankSpan span = {covered + 1, last * unit, MIN((first + last) / 2 | 1, last) * unit};
        /* A power of two with a partial node is none, and stays with the span before. */
        if (next < listed->len && coll_is_power_of_two(last + 1) && !coll_is_power_of_two(last))
            span.max += unit - 1;
        g_array_append_val(spans, span);
        covered = span.max;
        first = last + 1;
    }
    return spans;
}

/* The listed count that is most like `ranks`: near in ratio, and a power of two only if it is. */
static int most_alike(const GArray *listed, int ranks)
{
    int best = 0;
    double least = INFINITY;
    for (guint i = 0; i < listed->len; i++) {
        int other = (int)g_array_index(listed, gint64, i);
        double distance = fabs(log2((double)other / ranks)) +
                          (coll_is_power_of_two(other) != coll_is_power_of_two(ranks));
        if (distance < least) {
            least = distance;
            best = other;
        }
    }
    return best;
}

GArray *spans_around(const GArray *listed)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(RankSpan));
    int last = (int)g_array_index(listed, gint64, listed->len - 1);
    for (int ranks = (int)g_array_index(listed, gint64, 0); ranks <= last; ranks++) {
        RankSpan span = {ranks, ranks, most_alike(listed, ranks)};
        RankSpan *open = spans->len ? &g_array_index(spans, RankSpan, spans->len - 1) : NULL;
        if (open && open->sample == span.sample && !coll_is_power_of_two(ranks) &&
            !coll_is_power_of_two(open->max))
            open->max = ranks;
        else
            g_array_append_val(spans, span);
    }
    return spans;
}
