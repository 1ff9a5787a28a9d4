/* The values of the quantities that best explain all measurements together, given the prior. */
#pragma once

#include "models/calibration/prior.h"

/* A collective's time near the estimate at which it was simulated. */
typedef struct {
    double measured, simulated;
    double weight;
    FitValues elasticity; /* the time's relative change, over that of each cost; see fit_cost() */
} CallResponse;

typedef struct Posterior Posterior;

/* Borrows all three. The caller keeps `calls` up to date with the estimate that it passes. */
Posterior *posterior_new(const Prior *prior, const Measurements *measurements,
                         const CallResponse *calls, guint n_calls);
void posterior_free(Posterior *posterior);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Posterior, posterior_free)

/* A quantity as what a time rises with: a delay, or the inverse of any other. Its own inverse. */
static inline double fit_cost(FitQuantity quantity, double value)
{
    return fit_quantities[quantity].unit == FIT_DELAY ? value : 1 / value;
}

/* The negative logarithm of the posterior, but for a constant. */
double posterior_loss(const Posterior *posterior, const Estimate *estimate);

/* Moves the values to where the loss should be least, and returns that loss. */
double posterior_improve(const Posterior *posterior, Estimate *estimate);

/* For each free quantity, its standard deviation as a share of the prior's: 1 if the data say
 * nothing. */
FitValues posterior_doubt(const Posterior *posterior, const Estimate *estimate);
