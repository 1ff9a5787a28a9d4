/* Time against message size as a few straight pieces, one for each protocol of a library. */
#pragma once

#include <glib.h>

typedef struct {
    double bytes;
    double time; /* above zero, in any one unit */
} Sample;

/* time = intercept + slope * bytes, both at least zero, from `from` up to the next piece. */
typedef struct {
    double from;
    double intercept, slope;
    double first, last; /* the least and greatest sampled size; the true break lies outside them */
} Piece;

enum { PIECEWISE_MAX_SAMPLES = 256 };

/* By rising size, with the median of each size. Beyond PIECEWISE_MAX_SAMPLES sizes, neighbours
 * are merged too. The functions below take their samples in this form. */
GArray *piecewise_condense(const GArray *samples);

/* Removes the samples that disagree with those on both sides of them, and returns them. A step
 * that the larger sizes keep is a change of protocol, and stays. */
GArray *piecewise_remove_outliers(GArray *samples);

/* The pieces with the least relative error, the first from 0. Each has at least two samples, and
 * must explain more than noise of `tolerance` (0.02 for 2%) would. Needs one sample or more. */
GArray *piecewise_fit(const GArray *samples, double tolerance);

/* The same where a link's rate is known, and no piece may be faster. */
GArray *piecewise_fit_bounded(const GArray *samples, double tolerance, double least_slope);

const Piece *piecewise_find(const GArray *pieces, double bytes);
double piecewise_time(const GArray *pieces, double bytes);
