/* The timing grid of one span of ranks: its candidates against its sampled sizes. */
#pragma once

#include "sim/tools/tune/evaluator.h"
#include "sim/tools/tune/spans.h"

/* What the grids of one collective and type share. */
typedef struct {
    Space space;
    CaseType type;
    Evaluator *evaluator;
    LibraryJob job;
    Hazards assumed;  /* ruled out by the user */
    gboolean guided;  /* else every candidate is timed at the sampled sizes, and at no others */
    double tolerance; /* times this close, as a fraction, are a tie */
} Search;

typedef struct {
    TuneTrial *trial;   /* of what really runs; NULL if nothing does, or outside the space */
    gboolean eligible;  /* see grid_is_eligible() */
    gboolean incumbent; /* the span before chose it at this size */
} Cell;

typedef struct {
    gint64 count;
    gboolean coarse;  /* one of the space's counts, rather than added near a crossover */
    gboolean scanned; /* for pockets, up to the next point */
    int chosen;       /* a candidate, or -1 */
    Cell cells[];
} Point;

typedef struct TimingGrid TimingGrid;
struct TimingGrid {
    const Search *search;
    RankSpan span;
    const TimingGrid *previous; /* or NULL */
    GPtrArray *candidates;
    GPtrArray *points; /* by rising count */
};

/* Starts with the counts of the space. */
TimingGrid *grid_new(const Search *search, RankSpan span, const TimingGrid *previous);
void grid_free(TimingGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimingGrid, grid_free)

/* Does nothing if the grid has that count. */
void grid_add_point(TimingGrid *grid, gint64 count, gboolean coarse);

static inline Point *grid_point(const TimingGrid *grid, int index)
{
    return grid->points->pdata[index];
}

static inline const Candidate *grid_candidate(const TimingGrid *grid, int index)
{
    return grid->candidates->pdata[index];
}

static inline gint64 grid_bytes(const TimingGrid *grid, gint64 count)
{
    return count * grid->search->space.element_bytes;
}

/* The index of the candidate with this interned text, or -1. */
int grid_find(const TimingGrid *grid, const char *text);

/* The text chosen at the first point from `count` on, or at the last point. */
const char *grid_choice_at(const TimingGrid *grid, gint64 count);

/* The trial of a candidate at any rank count, or NULL. */
TuneTrial *grid_trial(const TimingGrid *grid, int candidate, int ranks, gint64 count);

/* Whether the candidate runs as named throughout the span. */
gboolean grid_is_eligible(const TimingGrid *grid, int index, gint64 count);

/* Whether a rule may name the candidate here: it is eligible, and safe or assumed to be. */
gboolean grid_permits(const TimingGrid *grid, const Point *point, int candidate);

/* The same, had the user also ruled out the hazards `waived`. */
gboolean grid_would_permit(const TimingGrid *grid, const Point *point, int candidate,
                           Hazards waived);

/* Whether it is permitted, and its time is known and finite. */
gboolean grid_knows(const TimingGrid *grid, const Point *point, int candidate);

/* What choices are made on: the forecast time, less the tolerance for the library's default. */
Forecast grid_merit(const TimingGrid *grid, const Point *point, int candidate);

/* The candidate of best known merit, or -1. The hazards `waived` are ignored. */
int grid_best(const TimingGrid *grid, const Point *point, Hazards waived);

/* Between the points of the coarse grid it is doubled: a rule that holds for less than a doubling
 * of the size has to gain more to be worth its line. */
static inline double grid_tolerance(const TimingGrid *grid, const Point *point)
{
    return grid->search->tolerance * (point->coarse ? 1 : 2);
}

/* Whether the candidate is, or is expected to be, within `tolerance` of the best. Where the
 * library's default is best, nothing else ties. */
gboolean grid_ties(const TimingGrid *grid, const Point *point, int candidate, double tolerance);
