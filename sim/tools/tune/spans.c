#include "sim/tools/tune/spans.h"

#include <math.h>

#include "sim/case/formula.h"

enum {
    SAMPLE_ALL_UP_TO = 16,
    WIDEST_SCAN = 256,
    MOST_SPANS_A_STRETCH = 6,
    SCAN_EVERY_NTH_SIZE = 2
};

/* What one algorithm may lose, by its closed form, at any rank count of a span. */
static const double span_loss = 0.10;

/* A round rank count flatters the algorithms whose radix divides it, so samples are odd. */
static void add_span(GArray *spans, int min, int max)
{
    RankSpan span = {min, max, MIN((min + max) / 2 | 1, max)};
    g_array_append_val(spans, span);
}

/* Each candidate's time over the best one's, for each rank count of a stretch and each size. */
typedef struct {
    int min, max;
    guint sizes, candidates;
    float *regret;
} Scan;

static void scan_cell(const Space *space, const GPtrArray *candidates, const CollShape *shape,
                      float *regret)
{
    float best = INFINITY;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        gboolean tried = candidate->choice && !coll_choice_unmet(candidate->choice, shape) &&
                         space_covers(space, candidate, shape);
        regret[i] =
            tried ? (float)formula_time(candidate->choice, shape, space->machine) : INFINITY;
        best = MIN(best, regret[i]);
    }
    for (guint i = 0; i < candidates->len; i++)
        regret[i] = best > 0 && isfinite(best) ? regret[i] / best : 1;
}

static Scan scan_stretch(const Space *space, int min, int max)
{
    g_autoptr(GPtrArray) candidates = space_candidates(space, max);
    Scan scan = {min, max, (space->counts->len - 1) / SCAN_EVERY_NTH_SIZE + 1, candidates->len,
                 NULL};
    float *next = scan.regret = g_new(float, (gsize)(max - min + 1) * scan.sizes * scan.candidates);
    for (int ranks = min; ranks <= max; ranks++) {
        for (guint size = 0; size < scan.sizes; size++, next += scan.candidates) {
            guint at = space->counts->len - 1 - size * SCAN_EVERY_NTH_SIZE;
            CollShape shape = space_shape(space, ranks, g_array_index(space->counts, gint64, at));
            scan_cell(space, candidates, &shape, next);
        }
    }
    return scan;
}

/* The last rank count up to which every size keeps a candidate within `loss` of the best. */
static int reach_from(const Scan *scan, int first, double loss)
{
    gsize stride = (gsize)scan->sizes * scan->candidates;
    int reach = scan->max;
    for (guint size = 0; size < scan->sizes; size++) {
        int longest = first;
        for (guint i = 0; i < scan->candidates; i++) {
            const float *regret = scan->regret + (gsize)size * scan->candidates + i;
            for (int ranks = first;
                 ranks <= reach && regret[(ranks - scan->min) * stride] <= 1 + loss; ranks++)
                longest = MAX(longest, ranks);
        }
        reach = longest;
    }
    return reach;
}

/* Cuts a stretch without powers of two where the closed forms say that winners change. */
static void add_stretch(const Space *space, int min, int max, GArray *spans)
{
    if (max - min >= WIDEST_SCAN) {
        add_span(spans, min, max);
        return;
    }
    Scan scan = scan_stretch(space, min, max);
    guint before = spans->len;
    double loss = span_loss;
    do {
        g_array_set_size(spans, before);
        for (int first = min, last = 0; first <= max; first = last + 1) {
            last = loss < 1 ? reach_from(&scan, first, loss) : max;
            add_span(spans, first, last);
        }
        loss *= 1.25;
    } while (spans->len - before > MOST_SPANS_A_STRETCH);
    g_free(scan.regret);
}

static int power_of_two_below(int ranks)
{
    return 1 << (g_bit_storage((gulong)ranks) - 1);
}

GArray *spans_plan(const Space *space, const GArray *listed)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(RankSpan));
    int ranks = (int)g_array_index(listed, gint64, 0);
    for (guint next = 0; next < listed->len;) {
        int wanted = (int)g_array_index(listed, gint64, next);
        int power = power_of_two_below(ranks), middle = power + power / 2;
        if (ranks == wanted || ranks <= SAMPLE_ALL_UP_TO || ranks <= power + 1) {
            add_span(spans, ranks, ranks);
            next += ranks++ == wanted;
        } else {
            int last = MIN(wanted, ranks < middle ? middle : 2 * power) - 1;
            add_stretch(space, ranks, last, spans);
            ranks = last + 1;
        }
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
        double distance =
            fabs(log2((double)other / ranks)) + (is_power_of_two(other) != is_power_of_two(ranks));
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
        if (open && open->sample == span.sample && !is_power_of_two(ranks) &&
            !is_power_of_two(open->max))
            open->max = ranks;
        else
            g_array_append_val(spans, span);
    }
    return spans;
}
