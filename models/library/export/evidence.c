#include "models/library/export/evidence.h"

#include <stdlib.h>

#include "models/support/json.h"
#include "models/support/lists.h"

static int distrust(const char *engine)
{
    static const char *const engines[] = {"measured", "smpi", "flow", "loggp", NULL};
    int place = 0;
    while (engines[place] && !g_str_equal(engines[place], engine))
        place++;
    return place;
}

static int compare_samples(gconstpointer left, gconstpointer right)
{
    const TableSample *a = left, *b = right;
    if (a->ranks != b->ranks)
        return COMPARE(a->ranks, b->ranks);
    if (a->bytes != b->bytes)
        return COMPARE(a->bytes, b->bytes);
    return COMPARE(distrust(a->engine), distrust(b->engine));
}

static gboolean read_sample(JsonObject *timing, int element_bytes, TableSample *sample)
{
    gint64 ranks = 0, count = 0;
    sample->algorithm = json_need_string(timing, "algorithm", NULL);
    sample->engine = json_need_string(timing, "engine", NULL);
    if (!sample->algorithm || !sample->engine ||
        !json_need_int(timing, "ranks", 1, G_MAXINT, &ranks, NULL) ||
        !json_need_int(timing, "count", 0, G_MAXINT, &count, NULL) ||
        !json_need_int(timing, "bytes", 0, G_MAXINT64, &sample->bytes, NULL) ||
        !json_need_number(timing, "time_us", G_MINDOUBLE, G_MAXDOUBLE, &sample->time_us, NULL))
        return FALSE;
    sample->ranks = (int)ranks;
    return sample->bytes == count * element_bytes;
}

GArray *evidence_samples(const Table *table, const char *collective, int element_bytes)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(TableSample));
    for (guint i = 0; i < json_array_get_length(table->timings); i++) {
        JsonNode *node = json_array_get_element(table->timings, i);
        JsonObject *timing = JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
        TableSample sample;
        if (timing && g_strcmp0(json_need_string(timing, "collective", NULL), collective) == 0 &&
            read_sample(timing, element_bytes, &sample))
            g_array_append_val(samples, sample);
    }
    g_array_sort(samples, compare_samples);
    return samples;
}

/* The largest sampled rank count in the row, or else the nearest. */
static int speaking_ranks(const GArray *samples, const TableRow *row)
{
    int best = 0, best_distance = G_MAXINT;
    for (guint i = 0; i < samples->len; i++) {
        int ranks = g_array_index(samples, TableSample, i).ranks;
        int distance = abs(ranks - CLAMP(ranks, row->min_ranks, row->max_ranks));
        if (distance <= best_distance) {
            best = ranks;
            best_distance = distance;
        }
    }
    return best;
}

static GArray *points_between(const GArray *samples, int min_ranks, int max_ranks)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(SampleGroup));
    for (guint i = 0; i < samples->len; i++) {
        const TableSample *sample = &g_array_index(samples, TableSample, i);
        if (sample->ranks < min_ranks || sample->ranks > max_ranks)
            continue;
        SampleGroup *last =
            points->len ? &g_array_index(points, SampleGroup, points->len - 1) : NULL;
        if (!last || last->samples->bytes != sample->bytes || last->samples->ranks != sample->ranks)
            g_array_append_vals(points, &(SampleGroup){sample, 1}, 1);
        else if (compare_samples(last->samples, sample) == 0)
            last->length++;
    }
    return points;
}

GArray *evidence_points(const GArray *samples, const TableRow *row)
{
    int ranks = speaking_ranks(samples, row);
    return points_between(samples, ranks, ranks);
}

GArray *evidence_points_throughout(const GArray *samples, const TableRow *row)
{
    int ranks = speaking_ranks(samples, row);
    return points_between(samples, MIN(ranks, row->min_ranks), ranks);
}

gboolean evidence_speaks_for(const GArray *points, guint index, gint64 min_bytes, gint64 max_bytes)
{
    const TableSample *own = g_array_index(points, SampleGroup, index).samples;
    if (own->bytes >= min_bytes && own->bytes <= max_bytes)
        return TRUE;
    gboolean below = own->bytes < min_bytes;
    if (below ? index + 1 == points->len : index == 0)
        return TRUE;
    const TableSample *next =
        g_array_index(points, SampleGroup, below ? index + 1 : index - 1).samples;
    return next->ranks != own->ranks || (below ? next->bytes > max_bytes : next->bytes < min_bytes);
}

double point_time(const SampleGroup *point, const char *algorithm)
{
    for (guint i = 0; i < point->length; i++) {
        if (g_strcmp0(point->samples[i].algorithm, algorithm) == 0)
            return point->samples[i].time_us;
    }
    return -1;
}
