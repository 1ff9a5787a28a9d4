/* From times to choices: the fewest rules that tie with the best at every point. */
#pragma once

#include "sim/tools/tune/grid.h"

/* Neighbouring points with the same choice: one rule. */
typedef struct {
    int candidate;
    int first, last;
} Stretch;

/* Sets each point's choice from the times that are known. */
void choose_rules(TimingGrid *grid);

/* Sets one choice for all points, for a library whose rules do not see the size. It may queue
 * trials, and must then be called again. FALSE if no candidate runs at all of them. */
gboolean choose_single_rule(TimingGrid *grid);

/* The grid's choices, as Stretch. */
GArray *choose_stretches(const TimingGrid *grid);

/* The point whose times a rule records: one that was not confirmed, else the middle one. */
const Point *choose_evidence(const TimingGrid *grid, const Stretch *stretch);

/* The candidate that is expected to be best over points `first` to `last`, of those that `wanted`
 * (a flag for each candidate) allows and that are permitted throughout; or -1. */
int choose_overall(const TimingGrid *grid, int first, int last, const gboolean *wanted);
