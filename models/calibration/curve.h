/* One measured series as straight pieces, with warnings about what looks wrong in it. */
#pragma once

#include "models/calibration/measurements.h"

enum { CURVE_MAX_PIECES = 10 };

typedef struct {
    GArray *samples; /* condensed, without outliers */
    GArray *pieces;
    double rate; /* the best that large messages reach; 0 if none is large enough to show it */
} Curve;

/* The series' samples, condensed and without outliers. */
GArray *curve_clean_samples(Measurements *measurements, Series series);

/* Fits a ping-pong series. No piece is faster than `known_rate`, which may be 0, or than the
 * curve's own rate, whichever is more. */
Curve *curve_fit(Measurements *measurements, Series series, double known_rate, GError **error);

/* A curve of one piece, where nothing was measured. */
Curve *curve_new_line(double latency, double rate);

void curve_free(Curve *curve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Curve, curve_free)

/* The next size above `bytes` at which a piece starts or `limit` lies; G_MAXINT64 if none. */
gint64 curve_next_break(const Curve *curve, gint64 limit, gint64 bytes);

/* The size at which the time jumps as it does for a handshake; 0 if there is none. */
gint64 curve_find_handshake(const Curve *curve);
