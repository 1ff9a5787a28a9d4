#include "sim/tools/confirm/points.h"

#include <math.h>
#include <string.h>

#include "models/library/facts/library.h"
#include "models/support/json.h"
#include "models/support/lists.h"
#include "sim/profile/cells.h"

typedef struct {
    Case call; /* its algorithm is the one that a rule would name */
    Contender contender;
    gboolean is_given_up; /* by the export */
} Timing;

static int compare_jobs(const Case *a, const Case *b)
{
    if (a->collective != b->collective)
        return COMPARE(a->collective, b->collective);
    return a->mapping.ppn != b->mapping.ppn ? COMPARE(a->mapping.ppn, b->mapping.ppn)
                                            : COMPARE(a->ranks, b->ranks);
}

static int compare_timings(gconstpointer one, gconstpointer other)
{
    const Case *a = &((const Timing *)one)->call, *b = &((const Timing *)other)->call;
    int order = compare_jobs(a, b);
    order = order ? order : strcmp(a->algorithm, b->algorithm);
    return order ? order : COMPARE(a->count, b->count);
}

static int compare_points(gconstpointer one, gconstpointer other)
{
    const Case *a = &((const SampledPoint *)one)->call, *b = &((const SampledPoint *)other)->call;
    int order = compare_jobs(a, b);
    return order ? order : COMPARE(a->count, b->count);
}

static gboolean is_default(const char *algorithm)
{
    return g_str_equal(algorithm, TABLE_LIBRARY_DEFAULT);
}

const char *compared_library(const Table *table)
{
    JsonObject *against = json_need_object(table->source, "against", NULL);
    return table->library || !against ? table->library : json_need_string(against, "library", NULL);
}

/* An early table also holds the times of an engine that only steered the search. */
static gboolean decided(const Table *table, const char *engine)
{
    const char *deciding = json_need_string(table->source, "engine", NULL);
    return !deciding || g_str_equal(engine, deciding) || g_str_equal(engine, "closed-form");
}

/* FALSE for what collsim-bench cannot measure, such as a loaded function. */
static gboolean read_timing(const Table *table, JsonObject *object, Timing *timing)
{
    Case *call = &timing->call;
    gint64 ranks = 0, ppn = 1;
    double time_us = 0;
    const char *collective = json_need_string(object, "collective", NULL);
    const char *name = json_need_string(object, "algorithm", NULL);
    const char *engine = json_need_string(object, "engine", NULL);
    const char *type = json_need_string(object, "type", NULL);
    const char *runs = json_need_string(object, "runs", NULL);
    if (!collective || !name || !engine || !type ||
        !case_parse_collective(collective, &call->collective, NULL) ||
        !case_parse_type(type, &call->type, NULL) ||
        !json_need_number(object, "time_us", 0, G_MAXDOUBLE, &time_us, NULL) ||
        !json_need_int(object, "ranks", 2, CASE_MAX_RANKS, &ranks, NULL) ||
        !json_need_int(object, "count", 0, G_MAXINT, &call->count, NULL) || !decided(table, engine))
        return FALSE;
    if (coll_collectives[call->collective].has_displs &&
        json_object_has_member(table->source, "blocks"))
        return FALSE;
    call->algorithm = is_default(name) ? g_intern_string(name)
                                       : case_canonical_algorithm(call->collective, name, NULL);
    runs = runs ? case_canonical_algorithm(call->collective, runs, NULL) : call->algorithm;
    if (!call->algorithm || !runs || (is_default(name) && !compared_library(table)))
        return FALSE;
    json_need_int(object, "ppn", 1, CASE_MAX_RANKS, &ppn, NULL);
    call->ranks = (int)ranks;
    call->mapping.ppn = (int)ppn;
    double percent = 0;
    if (!json_need_number(object, "uncertainty_percent", 0, G_MAXFLOAT, &percent, NULL))
        json_need_number(table->source, "uncertainty_percent", 0, G_MAXFLOAT, &percent, NULL);
    timing->contender = (Contender){
        call->algorithm,
        residual_site(runs, is_default(name), call->ranks, call->mapping.ppn, case_bytes(call)),
        time_us, residual_deviation(percent / 100),
        json_object_has_member(object, "measured_us") || g_str_equal(engine, "measured")};
    timing->is_given_up = json_object_has_member(object, TABLE_EXPORT_RUNS);
    return timing->contender.time_us > 0;
}

static GArray *read_timings(const Table *table, const CaseType *type)
{
    GArray *timings = g_array_new(FALSE, FALSE, sizeof(Timing));
    int element_bytes[COLL_N_COLLECTIVES] = {0};
    JsonObject *against = json_need_object(table->source, "against", NULL);
    JsonArray *of_default = against ? json_need_array(against, "timings", NULL) : NULL;
    guint own = json_array_get_length(table->timings);
    for (guint i = 0; i < own + (of_default ? json_array_get_length(of_default) : 0); i++) {
        JsonNode *node = i < own ? json_array_get_element(table->timings, i)
                                 : json_array_get_element(of_default, i - own);
        Timing timing = {0};
        if (!JSON_NODE_HOLDS_OBJECT(node) ||
            !read_timing(table, json_node_get_object(node), &timing))
            continue;
        int *wanted = &element_bytes[timing.call.collective];
        gboolean is_sized = coll_collectives[timing.call.collective].has_data;
        if (!*wanted)
            *wanted = case_types[type && is_sized ? *type : timing.call.type].size;
        if (*wanted == case_types[timing.call.type].size)
            g_array_append_val(timings, timing);
    }
    g_array_sort(timings, compare_timings);
    return timings;
}

/* The search skips what cannot win, so a rival's time may have to come from the sizes around. */
static Contender between(const Timing *below, const Timing *above, const Case *call)
{
    double share =
        (double)(call->count - below->call.count) / (double)(above->call.count - below->call.count);
    Contender contender = below->contender;
    contender.time_us += share * (above->contender.time_us - contender.time_us);
    contender.deviation = MAX(contender.deviation, above->contender.deviation);
    contender.site.log_bytes = log2((double)MAX(case_bytes(call), 1));
    contender.measured = FALSE;
    return contender;
}

static int compare_contenders(gconstpointer one, gconstpointer other)
{
    return COMPARE(((const Contender *)one)->time_us, ((const Contender *)other)->time_us);
}

/* By rising time. The timings are those of the call's job. */
static GArray *contenders_at(const Timing *first, const Timing *end, const Case *call)
{
    GArray *contenders = g_array_new(FALSE, FALSE, sizeof(Contender));
    for (const Timing *each = first; each < end; each++) {
        if (each->call.count == call->count) {
            g_array_append_val(contenders, each->contender);
        } else if (each + 1 < end && each[1].call.algorithm == each->call.algorithm &&
                   each[1].contender.site.family == each->contender.site.family &&
                   each->call.count < call->count && call->count < each[1].call.count &&
                   !is_default(each->call.algorithm)) {
            Contender guessed = between(each, each + 1, call);
            g_array_append_val(contenders, guessed);
        }
    }
    g_array_sort(contenders, compare_contenders);
    return contenders;
}

static gboolean may_be_a_rule(const Table *table, const Case *call, const Contender *rival)
{
    const Library *library = table->library ? library_find(table->library) : NULL;
    if (!library)
        return TRUE;
    Hazards hazards = library_hazards(library, coll_collectives[call->collective].name,
                                      rival->algorithm, call->ranks);
    return !is_default(rival->algorithm) &&
           g_str_has_prefix(rival->algorithm, rival->site.family) &&
           !(hazards & ~hazards_assumed(table->assume_commutative, table->assume_uniform_types));
}

/* Another variant of an algorithm, or one that sends the very same messages, would show little. */
static gboolean is_new(const SampledPoint *point, const Contender *rival)
{
    for (int i = 0; i < point->n_contenders; i++) {
        const Contender *other = &point->contenders[i];
        if (other->time_us == rival->time_us || other->site.algorithm == rival->site.algorithm ||
            (other->site.family == rival->site.family && !other->site.by_default))
            return FALSE;
    }
    return TRUE;
}

static SampledPoint point_at(const Table *table, const Timing *first, const Timing *end,
                             const Timing *chosen)
{
    SampledPoint point = {chosen->call, 1, {chosen->contender}, 1, FALSE};
    point.call.algorithm = NULL;
    g_autoptr(GArray) others = contenders_at(first, end, &point.call);
    const Contender *all = (const Contender *)others->data;
    for (guint i = 0; i < others->len && !point.leaves_default; i++) {
        point.leaves_default = all[i].site.by_default && !chosen->contender.site.by_default &&
                               all[i].site.algorithm != chosen->contender.site.algorithm;
        if (point.leaves_default)
            point.contenders[point.n_contenders++] = all[i];
    }
    int most = point.n_contenders + MOST_RIVALS;
    for (guint i = 0; i < others->len && point.n_contenders < most; i++)
        if (is_new(&point, &all[i]) && may_be_a_rule(table, &point.call, &all[i]))
            point.contenders[point.n_contenders++] = all[i];
    return point;
}

static gboolean is_chosen(const Table *table, const Case *call)
{
    const TableRow *row =
        table_find_row_at(table, coll_collectives[call->collective].name, call->ranks,
                          call->mapping.ppn, case_types[call->type].size);
    const char *named = row ? table_row_find_rule(row, case_bytes(call))->algorithm : NULL;
    return named && (g_str_equal(named, call->algorithm) ||
                     case_canonical_algorithm(call->collective, named, NULL) == call->algorithm);
}

GArray *sampled_points(const Table *table, const CaseType *type)
{
    g_autoptr(GArray) timings = read_timings(table, type);
    GArray *points = g_array_new(FALSE, FALSE, sizeof(SampledPoint));
    const Timing *all = (const Timing *)timings->data;
    for (guint first = 0, end = 0; first < timings->len; first = end) {
        while (end < timings->len && compare_jobs(&all[end].call, &all[first].call) == 0)
            end++;
        for (guint i = first; i < end; i++) {
            if ((i > first && compare_timings(&all[i - 1], &all[i]) == 0) ||
                !is_chosen(table, &all[i].call) || all[i].is_given_up)
                continue;
            SampledPoint point = point_at(table, all + first, all + end, all + i);
            if (point.n_contenders > 1)
                g_array_append_val(points, point);
        }
    }
    g_array_sort(points, compare_points);
    return points;
}

void sampled_points_weigh(GArray *points, const GArray *cells)
{
    SampledPoint *all = (SampledPoint *)points->data;
    for (guint i = 0; i < points->len; i++)
        all[i].weight = 0;
    for (guint c = 0; c < cells->len; c++) {
        const ProfileCell *cell = &g_array_index(cells, ProfileCell, c);
        ResidualSite site = residual_site("", FALSE, cell->call.ranks, cell->call.mapping.ppn,
                                          case_bytes(&cell->call));
        SampledPoint *nearest = NULL;
        double most = 0;
        for (SampledPoint *point = all; point < all + points->len; point++) {
            double nearness = point->call.collective == cell->call.collective
                                  ? residual_nearness(&site, &point->contenders[0].site)
                                  : 0;
            nearest = nearness > most ? point : nearest;
            most = MAX(most, nearness);
        }
        if (nearest)
            nearest->weight += cell->calls * nearest->contenders[0].time_us;
    }
}
