/* The working sheet of one span of ranks: its candidates against its sampled sizes. */
#pragma once

#include "sim/tools/tune/lab.h"
#include "sim/tools/tune/spans.h"

/* What the sheets of one collective and type share. */
typedef struct {
    Space space;
    CaseType type;
    Lab *lab;
    LibraryJob job;
    Hazards assumed;  /* ruled out by the user */
    gboolean guided;  /* else every candidate is timed at the sampled sizes, and at no others */
    double tolerance; /* times this close, as a fraction, are a tie */
} Search;

typedef struct {
    Trial *trial;       /* of what really runs; NULL if nothing does, or outside the space */
    gboolean eligible;  /* see sheet_is_eligible() */
    gboolean incumbent; /* the span before chose it at this size */
} Cell;

typedef struct {
    gint64 count;
    gboolean on_grid; /* one of the space's counts, rather than added near a crossover */
    gboolean scanned; /* for pockets, up to the next point */
    int chosen;       /* a candidate, or -1 */
    Cell cells[];
} Point;

typedef struct Sheet Sheet;
struct Sheet {
    const Search *search;
    Span span;
    const Sheet *previous; /* or NULL */
    GPtrArray *candidates;
    GPtrArray *points; /* by rising count */
};

/* Starts with the counts of the space. */
Sheet *sheet_new(const Search *search, Span span, const Sheet *previous);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Does nothing if the sheet has that count. */
void sheet_add_point(Sheet *sheet, gint64 count, gboolean on_grid);

static inline Point *sheet_point(const Sheet *sheet, int index)
{
    return sheet->points->pdata[index];
}

static inline const Candidate *sheet_candidate(const Sheet *sheet, int index)
{
    return sheet->candidates->pdata[index];
}

static inline gint64 sheet_bytes(const Sheet *sheet, gint64 count)
{
    return count * sheet->search->space.element_bytes;
}

/* The index of the candidate with this interned text, or -1. */
int sheet_find(const Sheet *sheet, const char *text);

/* The text chosen at the first point from `count` on, or at the last point. */
const char *sheet_choice_at(const Sheet *sheet, gint64 count);

/* The trial of a candidate at any rank count, or NULL. */
Trial *sheet_trial(const Sheet *sheet, int candidate, int ranks, gint64 count);

/* Whether the candidate runs as named throughout the span. */
gboolean sheet_is_eligible(const Sheet *sheet, int index, gint64 count);

/* Whether a rule may name the candidate here: it is eligible, and safe or assumed to be. */
gboolean sheet_permits(const Sheet *sheet, const Point *point, int candidate);

/* The same, had the user also ruled out the hazards `waived`. */
gboolean sheet_would_permit(const Sheet *sheet, const Point *point, int candidate, Hazards waived);

/* Whether it is permitted, and its time is known and finite. */
gboolean sheet_knows(const Sheet *sheet, const Point *point, int candidate);

/* What choices are made on: the forecast time, less the tolerance for the library's default. */
Forecast sheet_merit(const Sheet *sheet, const Point *point, int candidate);

/* The candidate of best known merit, or -1. The hazards `waived` are ignored. */
int sheet_best(const Sheet *sheet, const Point *point, Hazards waived);

/* Between the points of the grid it is doubled: a rule that holds for less than a doubling of the
 * size has to gain more to be worth its line. */
static inline double sheet_tolerance(const Sheet *sheet, const Point *point)
{
    return sheet->search->tolerance * (point->on_grid ? 1 : 2);
}

/* Whether the candidate is, or is expected to be, within `tolerance` of the best. Where the
 * library's default is best, nothing else ties. */
gboolean sheet_ties(const Sheet *sheet, const Point *point, int candidate, double tolerance);
