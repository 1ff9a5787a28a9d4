/* From fitted curves to SimGrid's terms: links, factors by size, and overheads. */
#pragma once

#include "models/calibration/curve.h"
#include "models/platform/platform.h"

typedef struct {
    double send, receive; /* of a small message, in seconds */
    gboolean firm;        /* they were stated, so the fit may not move them */
    gboolean assumed;     /* they were neither stated nor measured */
} Overheads;

/* Sets the links and ranges of `platform`, whose topology and eager limit are known, so that a
 * ping-pong between its first two hosts follows `between`. With `within`, which may be NULL, also
 * sets the loopback link, so that a ping-pong within a host comes as near to it as SimGrid allows.
 */
void ranges_fit(const Curve *between, const Curve *within, Overheads overheads, Platform *platform);
