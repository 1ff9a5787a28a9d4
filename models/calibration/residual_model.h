/* How far a real machine lies from its simulation, at calls that were measured and at those that
 * were not: a Gaussian process over the logarithm of measured over simulated, for one collective.
 */
#pragma once

#include <glib.h>

/* A call, as far as it bears on the residual. */
typedef struct {
    const char *algorithm, *family; /* interned: what runs, with and without its parameters */
    gboolean by_default;            /* the library chose it, so it may really be another */
    double log_bytes, log_nodes, log_ppn;
    double angle; /* 0 if all ranks share a node, and a right angle if none do */
} ResidualSite;

ResidualSite residual_site(const char *algorithm, gboolean by_default, int ranks, int ppn,
                           gint64 bytes);

/* From 0 to 1: how alike the two calls are in size and ranks, whatever their algorithms. */
double residual_nearness(const ResidualSite *one, const ResidualSite *other);

/* Of the two residuals, before anything is measured. */
double residual_correlation(const ResidualSite *one, const ResidualSite *other);

/* The share of a residual's variance that belongs to its one measurement. */
#define RESIDUAL_NOISE 0.05

typedef struct {
    double mean, deviation;
    double settled; /* from 0 far from all measurements to nearly 1 at one */
} Residual;

/* For times that may be off by the fraction `uncertainty`. With 0, that of a usual platform. */
double residual_deviation(double uncertainty);

typedef struct ResidualModel ResidualModel;

/* `deviation` is what to expect of a residual before any is known. */
ResidualModel *residual_model_new(double deviation);
void residual_model_free(ResidualModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResidualModel, residual_model_free)

void residual_model_add(ResidualModel *model, const ResidualSite *site, double residual);

/* Cheapest when the algorithms of one size and rank count are asked for in a row. */
Residual residual_model_predict(ResidualModel *model, const ResidualSite *site);
