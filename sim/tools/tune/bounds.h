/* What can be said of a time without simulating it. */
#pragma once

#include "sim/tools/tune/grid.h"

/* The candidate's time if that is settled, and else a time that it cannot beat. */
double bounds_least(const TimingGrid *grid, const Point *point, int candidate);

/* The same, but as near the truth as its times at other sizes suggest. It orders the work, and
 * never decides. */
double bounds_guess(const TimingGrid *grid, int at, int candidate);

/* Draws the consequences of a simulation for the rest of the grid. */
void bounds_learn(TimingGrid *grid, const Point *point, int candidate);

/* Settles a trial that may not be simulated, on its closed form and on how far the others at its
 * point were above theirs. */
void bounds_estimate(const TimingGrid *grid, const Point *point, TuneTrial *trial);
