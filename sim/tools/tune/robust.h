/* How one time compares with another on a machine whose costs are known only roughly. */
#pragma once

#include "sim/tools/tune/grid.h"

/* Each cost is higher by `uncertainty` on two of the machines and lower on the others, such that
 * any two costs err in opposite directions both ways round. Two machines also have the skew. */
void robust_machines(double uncertainty, double skew_us, guint32 seed,
                     Perturbation machines[N_PERTURBED]);

/* The rival's time over the trial's. */
typedef struct {
    double expected; /* the geometric mean over the machines */
    double worst;
} Speedup;

/* Both have times. Those of the perturbed machines count once they are known. Where they will never
 * be, the worst is what no machine within the uncertainty can fall below. */
Speedup robust_speedup(const TimingGrid *grid, const Point *point, const TuneTrial *trial,
                       const TuneTrial *rival);

/* Queues the runs that robust_speedup() still waits for. */
void robust_enter(const TimingGrid *grid, const Point *point, TuneTrial *trial, TuneTrial *rival);
