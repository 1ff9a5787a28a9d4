#include "sim/tools/tune/sheet.h"

#include <math.h>
#include <string.h>

#include "sim/decision/library_case.h"

/* Interned, or NULL. */
static const char *resolve(const Search *search, const LibraryJob *job, const char *asked,
                           int ranks, gint64 count)
{
    Case call = {.collective = search->space.collective,
                 .ranks = ranks,
                 .count = count,
                 .type = search->type};
    return job->library ? library_case_resolve(job, &call, asked) : asked;
}

Trial *sheet_trial(const Sheet *sheet, int candidate, int ranks, gint64 count)
{
    const Search *search = sheet->search;
    const Candidate *asked = sheet_candidate(sheet, candidate);
    Case call = {.collective = search->space.collective,
                 .algorithm = asked->text,
                 .loaded = asked->kind == CANDIDATE_LOADED,
                 .ranks = ranks,
                 .count = count,
                 .type = search->type};
    if (call.loaded || !search->space.machine)
        return lab_trial(search->lab, &call, NULL);

    call.algorithm = resolve(search, &search->job, asked->text, ranks, count);
    g_autoptr(CollChoice) other = NULL;
    const CollChoice *choice = asked->choice;
    if (call.algorithm != asked->text)
        choice = other =
            call.algorithm ? case_parse_algorithm(call.collective, call.algorithm, NULL) : NULL;
    CollShape shape = case_shape(&call);
    return choice && !coll_choice_unmet(choice, &shape) ? lab_trial(search->lab, &call, choice)
                                                        : NULL;
}

static gboolean runs_as_named(const Search *search, const Candidate *asked, int ranks, gint64 count)
{
    const char *runs = resolve(search, &search->job, asked->text, ranks, count);
    const char *name = asked->choice->algorithm->name;
    return runs && strcspn(runs, ":") == strlen(name) && g_str_has_prefix(runs, name);
}

/* A job-wide radix also changes the library's own choice, which then is no longer its default. */
static gboolean default_is_intact(const Search *search, int ranks, gint64 count)
{
    LibraryJob untouched = search->job;
    untouched.bcast_radix = 0;
    return search->space.collective != COLL_BCAST ||
           resolve(search, &search->job, TABLE_LIBRARY_DEFAULT, ranks, count) ==
               resolve(search, &untouched, TABLE_LIBRARY_DEFAULT, ranks, count);
}

gboolean sheet_is_eligible(const Sheet *sheet, int index, gint64 count)
{
    const Candidate *candidate = sheet_candidate(sheet, index);
    const Search *search = sheet->search;
    Span span = sheet->span;
    if (candidate->kind == CANDIDATE_DEFAULT)
        return default_is_intact(search, span.sample, count);
    if (candidate->kind == CANDIDATE_LOADED)
        return span_holds_sample(&span);
    if (!candidate_runs(candidate, span.min, span.max))
        return FALSE;
    if (!span_holds_sample(&span))
        span.min = span.max = span.sample;
    return runs_as_named(search, candidate, span.min, count) &&
           runs_as_named(search, candidate, MAX(span.max - 1, span.min), count) &&
           runs_as_named(search, candidate, span.max, count);
}

/* Where one rule must serve all sizes, a segment size is also tried on the messages it leaves
 * whole. */
static gboolean in_space(const Search *search, const Candidate *candidate, const CollShape *shape)
{
    const Space *space = &search->space;
    return space_covers(space, candidate, shape) ||
           (!space_sees_size(space) && shape->count * shape->element_bytes <= candidate->segment);
}

void sheet_add_point(Sheet *sheet, gint64 count, gboolean on_grid)
{
    int at = 0;
    while (at < (int)sheet->points->len && sheet_point(sheet, at)->count < count)
        at++;
    if (at < (int)sheet->points->len && sheet_point(sheet, at)->count == count)
        return;

    Point *point = g_malloc0(sizeof(Point) + sheet->candidates->len * sizeof(Cell));
    point->count = count;
    point->on_grid = on_grid;
    point->chosen = -1;
    CollShape shape = space_shape(&sheet->search->space, sheet->span.sample, count);
    const char *incumbent = sheet->previous ? sheet_choice_at(sheet->previous, count) : NULL;
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        const Candidate *candidate = sheet_candidate(sheet, i);
        Cell *cell = &point->cells[i];
        if (in_space(sheet->search, candidate, &shape))
            cell->trial = sheet_trial(sheet, i, shape.ranks, count);
        cell->eligible = cell->trial && sheet_is_eligible(sheet, i, count);
        cell->incumbent = candidate->text == incumbent;
    }
    g_ptr_array_insert(sheet->points, at, point);
}

Sheet *sheet_new(const Search *search, Span span, const Sheet *previous)
{
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){search, span, previous, space_candidates(&search->space, span.sample),
                     g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < search->space.counts->len; i++)
        sheet_add_point(sheet, g_array_index(search->space.counts, gint64, i), TRUE);
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    g_ptr_array_unref(sheet->candidates);
    g_ptr_array_unref(sheet->points);
    g_free(sheet);
}

int sheet_find(const Sheet *sheet, const char *text)
{
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        if (sheet_candidate(sheet, i)->text == text)
            return i;
    }
    return -1;
}

const char *sheet_choice_at(const Sheet *sheet, gint64 count)
{
    int at = 0;
    while (at + 1 < (int)sheet->points->len && sheet_point(sheet, at)->count < count)
        at++;
    return sheet_candidate(sheet, sheet_point(sheet, at)->chosen)->text;
}

gboolean sheet_would_permit(const Sheet *sheet, const Point *point, int candidate, Hazards waived)
{
    return point->cells[candidate].eligible &&
           !(sheet_candidate(sheet, candidate)->hazards & ~(sheet->search->assumed | waived));
}

gboolean sheet_permits(const Sheet *sheet, const Point *point, int candidate)
{
    return sheet_would_permit(sheet, point, candidate, 0);
}

static gboolean has_time(const Trial *trial)
{
    return trial->settled && isfinite(trial->time_us);
}

gboolean sheet_knows(const Sheet *sheet, const Point *point, int candidate)
{
    return sheet_permits(sheet, point, candidate) && has_time(point->cells[candidate].trial);
}

Forecast sheet_merit(const Sheet *sheet, const Point *point, int candidate)
{
    Forecast merit = lab_forecast(sheet->search->lab, point->cells[candidate].trial);
    if (sheet_candidate(sheet, candidate)->kind == CANDIDATE_DEFAULT) {
        merit.expected /= 1 + sheet->search->tolerance;
        merit.optimistic /= 1 + sheet->search->tolerance;
    }
    return merit;
}

int sheet_best(const Sheet *sheet, const Point *point, Hazards waived)
{
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        const Cell *cell = &point->cells[i];
        if (!sheet_would_permit(sheet, point, i, waived) || !has_time(cell->trial))
            continue;
        double merit = sheet_merit(sheet, point, i).expected;
        if (merit < least) {
            least = merit;
            best = i;
        }
    }
    return best;
}

gboolean sheet_ties(const Sheet *sheet, const Point *point, int candidate, double tolerance)
{
    if (!sheet_permits(sheet, point, candidate))
        return FALSE;
    int best = sheet_best(sheet, point, 0);
    if (best < 0 || sheet_candidate(sheet, best)->kind == CANDIDATE_DEFAULT ||
        sheet_candidate(sheet, candidate)->kind == CANDIDATE_DEFAULT)
        return candidate == best;
    return sheet_merit(sheet, point, candidate).expected <=
           sheet_merit(sheet, point, best).expected * (1 + tolerance);
}
