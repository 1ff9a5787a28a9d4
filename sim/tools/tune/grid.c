#include "sim/tools/tune/grid.h"

#include <string.h>

#include "sim/decision/library_case.h"

static Case call_at(const TimingGrid *grid, int ranks, gint64 count)
{
    return (Case){.collective = grid->search->space.collective,
                  .ranks = ranks,
                  .count = count,
                  .type = grid->search->type,
                  .op = grid->search->ordered.are_all ? CASE_OP_NONCOMMUTATIVE : CASE_OP_SUM,
                  .blocks = grid->search->blocks,
                  .mapping = grid->mapping};
}

/* Interned, or NULL. */
static const char *resolve_call(const TimingGrid *grid, const LibraryJob *job, const char *asked,
                                Case call)
{
    const Setup *setup = NULL;
    if (grid->role != GRID_IN_NODE) {
        call.mapping.ppn = grid->search->space.ppn; /* a hostfile's */
        setup = evaluator_setup(grid->search->evaluator);
    }
    return job->library ? library_case_resolve_on(setup, job, &call, asked) : asked;
}

static const char *resolve(const TimingGrid *grid, const LibraryJob *job, const char *asked,
                           int ranks, gint64 count)
{
    return resolve_call(grid, job, asked, call_at(grid, ranks, count));
}

static TuneTrial *trial_under(const TimingGrid *grid, const LibraryJob *job, int candidate,
                              int ranks, gint64 count)
{
    const Search *search = grid->search;
    const Candidate *asked = search_candidate(search, candidate);
    Case call = call_at(grid, ranks, count);
    call.algorithm = asked->text;
    call.loaded = asked->kind == CANDIDATE_LOADED;
    if (call.loaded || !search->space.machine)
        return evaluator_trial(search->evaluator, &call, NULL);

    call.algorithm = resolve(grid, job, asked->text, ranks, count);
    g_autoptr(CollChoice) other = NULL;
    const CollChoice *choice = asked->choice;
    if (call.algorithm != asked->text)
        choice = other =
            call.algorithm ? case_parse_algorithm(call.collective, call.algorithm, NULL) : NULL;
    CollShape shape = case_shape(&call);
    if (!choice || coll_choice_unmet(choice, &shape))
        return NULL;
    return asked->kind == CANDIDATE_DEFAULT
               ? evaluator_default_trial(search->evaluator, &call, choice)
               : evaluator_trial(search->evaluator, &call, choice);
}

TuneTrial *grid_trial(const TimingGrid *grid, int candidate, int ranks, gint64 count)
{
    return trial_under(grid, &grid->search->job, candidate, ranks, count);
}

TuneTrial *grid_untuned_trial(const TimingGrid *grid, int ranks, gint64 count)
{
    const Library *library = grid->search->space.library;
    return library ? trial_under(grid, &(LibraryJob){.library = library}, 0, ranks, count) : NULL;
}

static gboolean runs_as_named(const TimingGrid *grid, const Candidate *asked, int ranks,
                              gint64 count)
{
    const char *runs = resolve(grid, &grid->search->job, asked->text, ranks, count);
    const char *name = asked->choice->algorithm->name;
    return runs && strcspn(runs, ":") == strlen(name) && g_str_has_prefix(runs, name);
}

/* A job-wide radix also changes the library's own choice, which then is no longer its default. */
static gboolean default_is_intact(const TimingGrid *grid, gint64 count)
{
    const Search *search = grid->search;
    LibraryJob untouched = search->job;
    untouched.bcast_radix = 0;
    return search->space.collective != COLL_BCAST || search->space.ppn > 1 ||
           resolve(grid, &search->job, TABLE_LIBRARY_DEFAULT, grid->span.sample, count) ==
               resolve(grid, &untouched, TABLE_LIBRARY_DEFAULT, grid->span.sample, count);
}

/* Under a rule that needs commutativity, a library may run something far slower than its default.
 */
static gboolean spares_ordered_calls(const TimingGrid *grid, const Candidate *asked, gint64 count)
{
    const Search *search = grid->search;
    if (!search->job.library || !search->ordered.are_some || count < search->ordered.least_count ||
        count > search->ordered.most_count)
        return TRUE;
    Case call = call_at(grid, grid->span.sample, count);
    const char *as_timed = resolve_call(grid, &search->job, asked->text, call);
    call.op = CASE_OP_NONCOMMUTATIVE;
    const char *runs = resolve_call(grid, &search->job, asked->text, call);
    return runs == as_timed ||
           runs == resolve_call(grid, &search->job, TABLE_LIBRARY_DEFAULT, call);
}

static gboolean is_eligible(const TimingGrid *grid, const Candidate *candidate, gint64 count)
{
    RankSpan span = grid->span;
    if (candidate->kind == CANDIDATE_DEFAULT)
        return default_is_intact(grid, count);
    if (candidate->kind == CANDIDATE_LOADED)
        return span_holds_sample(&span);
    if (!candidate_runs(candidate, span.min, span.max) ||
        !spares_ordered_calls(grid, candidate, count))
        return FALSE;
    if (!span_holds_sample(&span))
        span.min = span.max = span.sample;
    /* On unequal nodes a library may pass a call on to its flat layer, which does no harm. */
    int unit = grid->search->unit;
    int first = (span.min + unit - 1) / unit * unit, last = span.max / unit * unit;
    return runs_as_named(grid, candidate, first, count) &&
           (first == last || (runs_as_named(grid, candidate, last - unit, count) &&
                              runs_as_named(grid, candidate, last, count)));
}

static void fill_cell(const TimingGrid *grid, Point *point, int index)
{
    const Space *space = &grid->search->space;
    const Candidate *candidate = search_candidate(grid->search, index);
    CollShape shape = space_shape(space, grid->span.sample, point->count);
    Cell *cell = &point->cells[index];
    /* Where one rule must serve all sizes, a segment size is also tried on the messages it leaves
     * whole. */
    if (space_covers(space, candidate, &shape) ||
        (!space_sees_size(space) && shape.count * shape.element_bytes <= candidate->segment))
        cell->trial = grid_trial(grid, index, shape.ranks, point->count);
    cell->eligible = cell->trial && is_eligible(grid, candidate, point->count);
}

static Point *point_new(const TimingGrid *grid, gint64 count)
{
    Point *point = g_malloc0(sizeof(Point) + grid->search->candidates->len * sizeof(Cell));
    point->count = count;
    point->winner = point->chosen = -1;
    return point;
}

Point *grid_extra_point(const TimingGrid *grid, gint64 count, int candidate, int other)
{
    Point *point = point_new(grid, count);
    fill_cell(grid, point, candidate);
    fill_cell(grid, point, other);
    return point;
}

TimingGrid *grid_new(const Search *search, RankSpan span, GridRole role)
{
    TimingGrid *grid = g_new(TimingGrid, 1);
    *grid = (TimingGrid){search,
                         span,
                         role,
                         search->mapping,
                         g_new(double, search->candidates->len),
                         1,
                         g_ptr_array_new_with_free_func(g_free)};
    if (role == GRID_IN_NODE)
        grid->mapping.ppn = span.sample;
    for (guint i = 0; i < search->candidates->len; i++)
        grid->trust[i] = 1;
    for (guint at = 0; at < search->space.counts->len; at++) {
        Point *point = point_new(grid, g_array_index(search->space.counts, gint64, at));
        point->untuned = grid_untuned_trial(grid, span.sample, point->count);
        for (int i = 0; i < (int)search->candidates->len; i++)
            fill_cell(grid, point, i);
        g_ptr_array_add(grid->points, point);
    }
    return grid;
}

void grid_free(TimingGrid *grid)
{
    g_free(grid->trust);
    g_ptr_array_unref(grid->points);
    g_free(grid);
}

gboolean grid_permits(const TimingGrid *grid, const Point *point, int candidate, Hazards waived)
{
    const Search *search = grid->search;
    return point->cells[candidate].eligible &&
           !(search_candidate(search, candidate)->hazards & ~(search->assumed | waived));
}

double search_merit(const Search *search, int candidate, double time_us)
{
    return search_is_default(search, candidate) ? time_us / (1 + search->tolerance) : time_us;
}

int grid_best(const TimingGrid *grid, const Point *point, Hazards waived)
{
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)grid->search->candidates->len; i++) {
        const TuneTrial *trial = point->cells[i].trial;
        if (!trial_has_time(trial) || !grid_permits(grid, point, i, waived))
            continue;
        double merit = search_merit(grid->search, i, trial->time_us);
        if (merit < least) {
            least = merit;
            best = i;
        }
    }
    return best;
}
