#include "sim/tools/tune/grid.h"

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

TuneTrial *grid_trial(const TimingGrid *grid, int candidate, int ranks, gint64 count)
{
    const Search *search = grid->search;
    const Candidate *asked = grid_candidate(grid, candidate);
    Case call = {.collective = search->space.collective,
                 .algorithm = asked->text,
                 .loaded = asked->kind == CANDIDATE_LOADED,
                 .ranks = ranks,
                 .count = count,
                 .type = search->type};
    if (call.loaded || !search->space.machine)
        return evaluator_trial(search->evaluator, &call, NULL);

    call.algorithm = resolve(search, &search->job, asked->text, ranks, count);
    g_autoptr(CollChoice) other = NULL;
    const CollChoice *choice = asked->choice;
    if (call.algorithm != asked->text)
        choice = other =
            call.algorithm ? case_parse_algorithm(call.collective, call.algorithm, NULL) : NULL;
    CollShape shape = case_shape(&call);
    return choice && !coll_choice_unmet(choice, &shape)
               ? evaluator_trial(search->evaluator, &call, choice)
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

gboolean grid_is_eligible(const TimingGrid *grid, int index, gint64 count)
{
    const Candidate *candidate = grid_candidate(grid, index);
    const Search *search = grid->search;
    RankSpan span = grid->span;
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

void grid_add_point(TimingGrid *grid, gint64 count, gboolean coarse)
{
    int at = 0;
    while (at < (int)grid->points->len && grid_point(grid, at)->count < count)
        at++;
    if (at < (int)grid->points->len && grid_point(grid, at)->count == count)
        return;

    Point *point = g_malloc0(sizeof(Point) + grid->candidates->len * sizeof(Cell));
    point->count = count;
    point->coarse = coarse;
    point->chosen = -1;
    CollShape shape = space_shape(&grid->search->space, grid->span.sample, count);
    const char *incumbent = grid->previous ? grid_choice_at(grid->previous, count) : NULL;
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        const Candidate *candidate = grid_candidate(grid, i);
        Cell *cell = &point->cells[i];
        if (in_space(grid->search, candidate, &shape))
            cell->trial = grid_trial(grid, i, shape.ranks, count);
        cell->eligible = cell->trial && grid_is_eligible(grid, i, count);
        cell->incumbent = candidate->text == incumbent;
    }
    g_ptr_array_insert(grid->points, at, point);
}

TimingGrid *grid_new(const Search *search, RankSpan span, const TimingGrid *previous)
{
    TimingGrid *grid = g_new(TimingGrid, 1);
    *grid = (TimingGrid){search, span, previous, space_candidates(&search->space, span.sample),
                         g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < search->space.counts->len; i++)
        grid_add_point(grid, g_array_index(search->space.counts, gint64, i), TRUE);
    return grid;
}

void grid_free(TimingGrid *grid)
{
    g_ptr_array_unref(grid->candidates);
    g_ptr_array_unref(grid->points);
    g_free(grid);
}

int grid_find(const TimingGrid *grid, const char *text)
{
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        if (grid_candidate(grid, i)->text == text)
            return i;
    }
    return -1;
}

const char *grid_choice_at(const TimingGrid *grid, gint64 count)
{
    int at = 0;
    while (at + 1 < (int)grid->points->len && grid_point(grid, at)->count < count)
        at++;
    return grid_candidate(grid, grid_point(grid, at)->chosen)->text;
}

gboolean grid_would_permit(const TimingGrid *grid, const Point *point, int candidate,
                           Hazards waived)
{
    return point->cells[candidate].eligible &&
           !(grid_candidate(grid, candidate)->hazards & ~(grid->search->assumed | waived));
}

gboolean grid_permits(const TimingGrid *grid, const Point *point, int candidate)
{
    return grid_would_permit(grid, point, candidate, 0);
}

static gboolean has_time(const TuneTrial *trial)
{
    return trial->settled && isfinite(trial->time_us);
}

gboolean grid_knows(const TimingGrid *grid, const Point *point, int candidate)
{
    return grid_permits(grid, point, candidate) && has_time(point->cells[candidate].trial);
}

Forecast grid_merit(const TimingGrid *grid, const Point *point, int candidate)
{
    Forecast merit = evaluator_forecast(grid->search->evaluator, point->cells[candidate].trial);
    if (grid_candidate(grid, candidate)->kind == CANDIDATE_DEFAULT) {
        merit.expected /= 1 + grid->search->tolerance;
        merit.optimistic /= 1 + grid->search->tolerance;
    }
    return merit;
}

int grid_best(const TimingGrid *grid, const Point *point, Hazards waived)
{
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        const Cell *cell = &point->cells[i];
        if (!grid_would_permit(grid, point, i, waived) || !has_time(cell->trial))
            continue;
        double merit = grid_merit(grid, point, i).expected;
        if (merit < least) {
            least = merit;
            best = i;
        }
    }
    return best;
}

gboolean grid_ties(const TimingGrid *grid, const Point *point, int candidate, double tolerance)
{
    if (!grid_permits(grid, point, candidate))
        return FALSE;
    int best = grid_best(grid, point, 0);
    if (best < 0 || grid_candidate(grid, best)->kind == CANDIDATE_DEFAULT ||
        grid_candidate(grid, candidate)->kind == CANDIDATE_DEFAULT)
        return candidate == best;
    return grid_merit(grid, point, candidate).expected <=
           grid_merit(grid, point, best).expected * (1 + tolerance);
}
