/* The costs by size with which a platform gives a measured ping-pong back. None of them occupies a
 * link. */
#pragma once

#include "models/calibration/curve.h"
#include "models/platform/figures.h"

typedef struct {
    double send, receive; /* of a small message, in seconds */
    gboolean firm;        /* they were stated, so they hold for every size */
    gboolean assumed;     /* they were neither stated nor measured, so they may grow */
} Overheads;

/* Sets the latency and the ranges. A blocking send has a handshake from `eager_limit` up. */
void node_ranges_between(const Curve *curve, Overheads overheads, gint64 eager_limit,
                         Platform *platform);

/* Sets the loopback link, and a plausible node around it. What the curve shows becomes `known`. */
void node_ranges_start_within(const Curve *curve, Figures *known, Platform *platform);

/* Sets the overheads within a node, once its loopback link and cache are known. */
void node_ranges_within(const Curve *curve, const Figures *given, gint64 eager_limit,
                        Platform *platform);
