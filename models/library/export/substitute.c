#include "models/library/export/substitute.h"

#include <math.h>

#include "models/library/facts/algorithm.h"
#include "models/library/facts/spec.h"

/* An algorithm must beat the library's own choice by more than this. */
#define NEAR_TIE 1.03
/* If the library's own choice was not timed, it stays unless another is this close to the winner.
 */
#define NEAR_WINNER 1.10

Obstacle substitute_obstacle(const RowExport *from, const char *algorithm)
{
    const TableRow *row = from->row;
    if (library_hazards(from->library, row->collective, algorithm, row->max_ranks) & HAZARD_FAULT)
        return OBSTACLE_FAULT;
    if (is_default(algorithm) ||
        (from->composes && export_composition(from->library, row->collective, algorithm)))
        return OBSTACLE_NONE;
    const LibraryAlgorithm *found =
        library_algorithm_for(from->library, row->collective, algorithm);
    if (!found)
        return OBSTACLE_INEXPRESSIBLE;
    LibraryCall largest = {row->collective,
                           row->max_ranks,
                           1,
                           row->element_bytes,
                           TRUE,
                           .nodes = library_nodes(row->max_ranks, from->ppn, FALSE)};
    const LibraryRedirect *redirect = library_algorithm_redirect(found, &largest, algorithm);
    if (redirect && g_str_equal(redirect->instead, LIBRARY_CALL_FAILS))
        return OBSTACLE_FAILS;
    Hazards hazards =
        library_hazards(from->library, row->collective, algorithm, row->max_ranks) & ~from->assumed;
    if (hazards)
        return hazards & HAZARD_NONCOMMUTATIVE ? OBSTACLE_REORDERS : OBSTACLE_MIXED_TYPES;
    gint64 value = library_shared_value(from->library, row->collective, algorithm);
    return value && from->shared_value && value != from->shared_value ? OBSTACLE_SHARED_VALUE
                                                                      : OBSTACLE_NONE;
}

void substitute_append(TableRow *to, gint64 min_bytes, const char *algorithm, const char *ordered)
{
    const TableRule *last = to->rules->len ? row_rule(to, to->rules->len - 1) : NULL;
    if (!last || !g_str_equal(last->algorithm, algorithm) ||
        g_strcmp0(last->ordered_algorithm, ordered) != 0)
        table_row_add_rule(to, min_bytes, algorithm)->ordered_algorithm = g_strdup(ordered);
}

static LibraryCall point_call(const RowExport *from, const SampleGroup *point)
{
    int element = from->row->element_bytes;
    return (LibraryCall){from->row->collective,
                         point->samples->ranks,
                         point->samples->bytes / element,
                         element,
                         TRUE,
                         .nodes = library_nodes(point->samples->ranks, from->ppn, FALSE)};
}

/* Whether the library may be asked for `algorithm`, and then runs what was timed. */
static gboolean stands_in(const RowExport *from, const SampleGroup *point, const char *algorithm)
{
    const char *collective = from->row->collective;
    if (is_default(algorithm) || substitute_obstacle(from, algorithm) != OBSTACLE_NONE)
        return FALSE;
    const LibraryAlgorithm *found = library_algorithm_for(from->library, collective, algorithm);
    if (!found)
        found = export_composition(from->library, collective, algorithm);
    LibraryCall call = point_call(from, point);
    return !library_algorithm_redirect(found, &call, algorithm) &&
           (from->tuned_for_it || !found->inner[0].collective);
}

double substitute_default_time(const RowExport *from, const SampleGroup *point)
{
    double time = from->tuned_for_it ? point_time(point, TABLE_LIBRARY_DEFAULT) : -1;
    if (time > 0)
        return time;
    LibraryCall call = point_call(from, point);
    g_autofree char *runs = library_resolve(&(LibraryJob){.library = from->library}, &call, NULL);
    return point_time(point, runs);
}

/* The better of the fastest stand-in and the default. Sets `time` negative if it is unknown. */
static const char *choose_at(const RowExport *from, const SampleGroup *point, double winner,
                             double *time)
{
    const TableSample *best = NULL;
    for (const TableSample *sample = point->samples; sample < point->samples + point->length;
         sample++) {
        if ((!best || sample->time_us < best->time_us) && stands_in(from, point, sample->algorithm))
            best = sample;
    }
    *time = substitute_default_time(from, point);
    if (!best || best->time_us > (*time > 0 ? *time / NEAR_TIE : winner * NEAR_WINNER))
        return TABLE_LIBRARY_DEFAULT;
    *time = best->time_us;
    return best->algorithm;
}

/* The same algorithm with the shared radix, or with the parameters that the file can give it. */
static char *nearest_form(const RowExport *from, const char *algorithm)
{
    const LibraryAlgorithm *other = NULL;
    while ((other = library_next_algorithm(from->library, from->row->collective, other))) {
        if (!other->equals || !(spec_same_name(other->equals, algorithm) ||
                                (other->akin && spec_same_name(other->akin, algorithm))))
            continue;
        g_autofree char *wanted =
            library_algorithm_with_shared(other, algorithm, from->shared_value);
        return library_algorithm_spec(other, wanted);
    }
    return NULL;
}

static void substitute_untimed(const RowExport *from, const TableRule *rule, TableRow *to)
{
    g_autofree char *nearest = nearest_form(from, rule->algorithm);
    const char *choice = nearest;
    if (!choice || substitute_obstacle(from, choice) != OBSTACLE_NONE)
        choice = rule->ordered_algorithm;
    if (!choice || substitute_obstacle(from, choice) != OBSTACLE_NONE)
        choice = TABLE_LIBRARY_DEFAULT;
    substitute_append(to, rule->min_bytes, choice, NULL);
}

double substitute_rule(const RowExport *from, const TableRule *rule, gint64 end_bytes, TableRow *to)
{
    double worst = 0;
    gint64 previous = -1, element = from->row->element_bytes;
    for (guint i = 0; i < from->points->len; i++) {
        const SampleGroup *point = &g_array_index(from->points, SampleGroup, i);
        gint64 bytes = point->samples->bytes;
        double time = 0, winner = point_time(point, rule->algorithm);
        if (bytes < rule->min_bytes || bytes >= end_bytes)
            continue;
        const char *choice = choose_at(from, point, winner, &time);
        /* A point that timed the winner alone says nothing about the others. */
        if (time < 0 && previous >= 0 && point->length == 1)
            continue;
        gint64 start = rule->min_bytes;
        if (previous >= 0)
            start = ((gint64)sqrt((double)previous * (double)bytes) / element + 1) * element;
        substitute_append(to, start, choice, NULL);
        if (time > 0 && winner > 0)
            worst = MAX(worst, time / winner);
        previous = bytes;
    }
    if (previous < 0)
        substitute_untimed(from, rule, to);
    return worst;
}

/* The geometric mean of `algorithm`'s time over the default's or, where that is unknown, over the
 * table's choice. Infinite unless it was timed at every size. */
static double mean_ratio(const RowExport *from, const char *algorithm)
{
    double sum = 0;
    guint timed = 0;
    for (guint i = 0; i < from->points->len; i++) {
        const SampleGroup *point = &g_array_index(from->points, SampleGroup, i);
        double time = point_time(point, algorithm), base = substitute_default_time(from, point);
        if (base < 0)
            base =
                point_time(point, table_row_find_rule(from->row, point->samples->bytes)->algorithm);
        if (time > 0 && base > 0 && stands_in(from, point, algorithm)) {
            sum += log(time / base);
            timed++;
        }
    }
    return timed == from->points->len ? exp(sum / timed) : INFINITY;
}

const char *substitute_for_all_sizes(const RowExport *from)
{
    const char *best = TABLE_LIBRARY_DEFAULT;
    double best_ratio = 1 / NEAR_TIE;
    const SampleGroup *first =
        from->points->len ? &g_array_index(from->points, SampleGroup, 0) : NULL;
    for (guint i = 0; first && i < first->length; i++) {
        double ratio = mean_ratio(from, first->samples[i].algorithm);
        if (ratio < best_ratio) {
            best = first->samples[i].algorithm;
            best_ratio = ratio;
        }
    }
    return best;
}
