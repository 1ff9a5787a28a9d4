/* A platform from timings of collectives, for machines with no ping-pong measurements. */
#pragma once

#include "models/calibration/link_fit.h"
#include "sim/sweep/pool.h"
#include "sim/tools/calibrate/measured_cases.h"

/* Those of the MeasuredCase in `all` that a fit can afford to simulate many times: the cheap ones,
 * and a share of the others. Fails if too few can be simulated. */
GArray *collective_fit_sample(const GArray *all, GError **error);

/* Fills in all of `platform` but its topology, so that SMPI gives the times of the MeasuredCase in
 * `sample`. The figures that were `given` are kept. */
gboolean collective_fit(const GArray *sample, const Figures *given, Transport transport,
                        const PoolOptions *workers, Platform *platform, GError **error);

/* The simulated seconds of each MeasuredCase. */
GArray *collective_fit_times(const GArray *sample, const Platform *platform,
                             const PoolOptions *workers, GError **error);
