/* From fitted curves to a platform with a node, which has a handshake and costs of its own. */
#pragma once

#include "models/calibration/ranges.h"
#include "models/platform/figures.h"

/* As ranges_fit(), and gives `platform` its node. Its local rates and cache must be set. */
void node_ranges_fit(const Curve *between, const Curve *within, Overheads overheads,
                     const Figures *given, Platform *platform);
