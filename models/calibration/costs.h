/* The few costs that timings of collectives can tell apart, and the step that improves them.
 * A simulated time is piecewise linear in them, so a few linear steps reach the best. */
#pragma once

#include "models/platform/figures.h"

typedef enum {
    COST_LATENCY,
    COST_BYTE, /* on a link */
    COST_OVERHEAD,
    COST_EAGER_BYTE, /* each side's copy of an eager message */
    /* What a rendezvous adds to each link's latency; with a node, twice the latency of its data. */
    COST_HANDSHAKE,
    COST_PIPELINE, /* and what a large message adds to that, as it starts in fragments */
    COST_COPIED_BYTE,
    COST_REDUCED_BYTE,
    COST_LOOPBACK_LATENCY,
    COST_LOOPBACK_BYTE,
    COST_CACHED_SHARE, /* local work in the caches, over the same outside them */
    COST_FRESH_BYTE,
    N_COSTS
} Cost;

/* In seconds, but for the share. */
typedef struct {
    double of[N_COSTS];
} Costs;

/* Those of a usual cluster, or those that were `given`. */
Costs costs_guess(const Figures *given);

gboolean costs_is_given(const Figures *given, Cost cost);

/* Sets the links, ranges and rates of `platform`, whose eager limit is known. */
void costs_apply(const Costs *costs, const Figures *given, Platform *platform);

/* One case, near some costs. */
typedef struct {
    double measured, simulated;
    Costs slopes; /* of the simulated time against each cost; 0 for one that is held */
} CostCase;

/* Moves `costs`, at which the cases were simulated, to where they should fit best. Returns the
 * error to be expected there: a mean of logarithms of ratios, in which outliers weigh little. */
double costs_improve(Costs *costs, const CostCase *cases, guint n);
