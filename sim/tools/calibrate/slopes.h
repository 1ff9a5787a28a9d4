/* How each case's time depends on each cost, from the loggp engine: a fit needs many such runs, and
 * they need only be near to SMPI's. */
#pragma once

#include "models/calibration/costs.h"
#include "sim/sweep/pool.h"
#include "sim/tools/calibrate/measured_cases.h"

typedef struct {
    const GArray *sample; /* of MeasuredCase */
    const Figures *given;
    const PoolOptions *workers;
    CostCase *cases; /* one for each of the sample */
} CostProblem;

/* Sets the simulated times of all cases. `platform` gives what is not a cost. */
gboolean slopes_simulate(const CostProblem *problem, const Platform *platform, const Costs *costs,
                         GError **error);

/* Sets their slopes too. */
gboolean slopes_find(const CostProblem *problem, const Platform *platform, const Costs *costs,
                     GError **error);
