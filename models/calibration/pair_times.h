/* The rules of docs/node.md in closed form, for pairs and cores that keep doing one thing. A fit
 * asks for these many thousand times. */
#pragma once

#include "models/calibration/measurements.h"
#include "models/platform/platform.h"

/* What the benchmark would find in place of `pair->seconds`, and of `memory->rate`. */
double pair_seconds(const Platform *platform, const MeasuredPair *pair);
double memory_rate(const Platform *platform, const MeasuredMemory *memory);
