/* The timing grid of one span of ranks: the search's candidates against its sampled sizes. */
#pragma once

#include "sim/tools/tune/evaluator.h"
#include "sim/tools/tune/space.h"
#include "sim/tools/tune/spans.h"

/* What the grids of one subject share. */
typedef struct {
    Space space;
    CaseType type;
    CaseBlocks blocks;
    Mapping mapping;
    OrderedCalls ordered;
    int unit;              /* samples are multiples of so many ranks */
    GPtrArray *candidates; /* with a library, its default comes first */
    Evaluator *evaluator;
    LibraryJob job;
    Hazards assumed;    /* ruled out by the user */
    gboolean guided;    /* else every candidate is timed at the sampled sizes, and at no others */
    double tolerance;   /* times this close, as a fraction, are a tie */
    double uncertainty; /* by how much each cost may be off, as a fraction */
    guint32 seed;
    gboolean fires_in_nodes; /* it has grids of the role GRID_IN_NODE */
} Search;

typedef struct {
    TuneTrial *trial;  /* of what really runs; NULL if nothing does, or outside the space */
    gboolean eligible; /* it runs as named throughout the span */
} Cell;

typedef struct {
    gint64 count;
    TuneTrial *untuned; /* what the library runs without any tuning file; or NULL */
    int winner;         /* of the race; -1 if nothing runs */
    int chosen;
    Cell cells[];
} Point;

typedef enum {
    GRID_TUNED,
    GRID_BEYOND, /* the ranks below or above the tuned range, which the nearest row must suit */
    GRID_IN_NODE /* the ranks of one node, on which a rule for so many ranks fires too */
} GridRole;

typedef struct {
    const Search *search;
    RankSpan span;
    GridRole role;
    Mapping mapping;
    /* By candidate: the least share of its closed form that its algorithm has taken here. */
    double *trust, least_trust;
    GPtrArray *points; /* one for each count of the space */
} TimingGrid;

TimingGrid *grid_new(const Search *search, RankSpan span, GridRole role);
void grid_free(TimingGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimingGrid, grid_free)

/* A point that the grid does not keep, with no cells but these two. */
Point *grid_extra_point(const TimingGrid *grid, gint64 count, int candidate, int other);

static inline Point *grid_point(const TimingGrid *grid, int index)
{
    return grid->points->pdata[index];
}

static inline const Candidate *search_candidate(const Search *search, int index)
{
    return search->candidates->pdata[index];
}

static inline gboolean search_is_default(const Search *search, int candidate)
{
    return search_candidate(search, candidate)->kind == CANDIDATE_DEFAULT;
}

/* Whether its times are of ranks that it speaks for. */
static inline gboolean grid_is_sampled(const TimingGrid *grid)
{
    return grid->role == GRID_TUNED && span_holds_sample(&grid->span);
}

/* The trial of a candidate at any rank count, or NULL. */
TuneTrial *grid_trial(const TimingGrid *grid, int candidate, int ranks, gint64 count);
TuneTrial *grid_untuned_trial(const TimingGrid *grid, int ranks, gint64 count);

/* Whether a rule may name the candidate here: it is eligible, and safe or assumed to be. The
 * hazards `waived` count as ruled out. */
gboolean grid_permits(const TimingGrid *grid, const Point *point, int candidate, Hazards waived);

/* What a time counts as when choosing: less the tolerance for the library's default. */
double search_merit(const Search *search, int candidate, double time_us);

/* The permitted candidate of best known merit, or -1. */
int grid_best(const TimingGrid *grid, const Point *point, Hazards waived);
