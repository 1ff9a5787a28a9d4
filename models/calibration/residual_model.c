#include "models/calibration/residual_model.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

#include "models/support/lists.h"

/* The doublings over which a correlation falls to 1/e. */
static const double size_reach = 13, ranks_reach = 6;

/* Of the variance: what all algorithms share, what the variants of one share, and the rest. */
static const double common_share = 0.25, family_share = 0.6, variant_share = 0.15;

/* A wrong platform moves all algorithms alike, by any amount. So the deviation of what they share
 * is doubled, up to so many times, while that makes the measurements more than twice as likely.
 * Otherwise the algorithms that were not measured would seem to escape a slow machine. */
enum { MOST_DOUBLINGS = 10 };

/* What a default's residual has in common with that of the algorithm that it is said to run. */
static const double default_likeness = 0.7;

/* A prediction rests on so many measurements nearest to it, which keeps the work linear. */
enum { NEIGHBOURS = 192 };

/* The expected deviation counts as so many measurements against what the neighbours show. */
static const double prior_weight = 8;

typedef struct {
    ResidualSite site;
    double residual;
    double nearness; /* to the centre */
    guint order;
} Observation;

/* The neighbours of a centre, under one guess at what all algorithms share. */
typedef struct {
    double common;        /* in place of `common_share` */
    gsl_matrix *factor;   /* Cholesky's, of their covariances over the square of `deviation` */
    gsl_vector *whitened; /* their residuals over that factor */
    double deviation;
    double log_likelihood;
} Fit;

struct ResidualModel {
    double prior_deviation;
    GArray *observations; /* the neighbours of `centre` first */
    ResidualSite centre;
    Fit fit; /* its factor is NULL without a centre */
};

ResidualSite residual_site(const char *algorithm, gboolean by_default, int ranks, int ppn,
                           gint64 bytes)
{
    g_autofree char *family = g_strndup(algorithm, strcspn(algorithm, ":"));
    ppn = CLAMP(ppn, 1, ranks);
    return (ResidualSite){.algorithm = g_intern_string(algorithm),
                          .family = g_intern_string(family),
                          .by_default = by_default,
                          .log_bytes = log2((double)MAX(bytes, 1)),
                          .log_nodes = log2((double)ranks / ppn),
                          .log_ppn = log2(ppn),
                          .angle = atan2(ranks - ppn, ppn - 1)};
}

/* Exponential rather than smooth, as protocols and caches make residuals jump. */
double residual_nearness(const ResidualSite *one, const ResidualSite *other)
{
    double distance = fabs(one->log_bytes - other->log_bytes) / size_reach +
                      fabs(one->log_nodes - other->log_nodes) / ranks_reach +
                      fabs(one->log_ppn - other->log_ppn) / ranks_reach;
    return exp(-distance);
}

/* A residual mixes one of the node with an independent one of the network, as a rank's peers lie on
 * its own node or on others. So one node says nothing of the network, and two say little. */
static double covariance(const ResidualSite *one, const ResidualSite *other, double common)
{
    double own = family_share * (one->family == other->family) +
                 variant_share * (one->algorithm == other->algorithm);
    if (one->by_default != other->by_default)
        own *= default_likeness;
    return (common + own) * cos(one->angle - other->angle) * residual_nearness(one, other);
}

double residual_correlation(const ResidualSite *one, const ResidualSite *other)
{
    return covariance(one, other, common_share);
}

double residual_deviation(double uncertainty)
{
    return log1p(uncertainty > 0 ? uncertainty : 0.25);
}

ResidualModel *residual_model_new(double deviation)
{
    ResidualModel *model = g_new0(ResidualModel, 1);
    model->prior_deviation = deviation;
    model->observations = g_array_new(FALSE, FALSE, sizeof(Observation));
    return model;
}

static void fit_clear(Fit *fit)
{
    g_clear_pointer(&fit->factor, gsl_matrix_free);
    g_clear_pointer(&fit->whitened, gsl_vector_free);
}

void residual_model_free(ResidualModel *model)
{
    fit_clear(&model->fit);
    g_array_unref(model->observations);
    g_free(model);
}

void residual_model_add(ResidualModel *model, const ResidualSite *site, double residual)
{
    Observation observation = {*site, residual, .order = model->observations->len};
    g_array_append_val(model->observations, observation);
    fit_clear(&model->fit);
}

static int nearest_first(gconstpointer one, gconstpointer other)
{
    const Observation *a = one, *b = other;
    if (a->nearness != b->nearness)
        return a->nearness < b->nearness ? 1 : -1;
    return COMPARE(a->order, b->order);
}

/* The likelihood is Student's, as the deviation is itself learnt. */
static Fit fit_neighbours(const ResidualModel *model, double common)
{
    const Observation *all = (const Observation *)model->observations->data;
    guint n = MIN(model->observations->len, NEIGHBOURS);
    Fit fit = {
        .common = common, .factor = gsl_matrix_calloc(n, n), .whitened = gsl_vector_alloc(n)};
    for (guint i = 0; i < n; i++) {
        gsl_vector_set(fit.whitened, i, all[i].residual);
        for (guint j = 0; j <= i; j++)
            gsl_matrix_set(fit.factor, i, j,
                           covariance(&all[i].site, &all[j].site, common) +
                               RESIDUAL_NOISE * (i == j));
    }
    gsl_linalg_cholesky_decomp1(fit.factor);
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, fit.factor, fit.whitened);
    double squares = pow(gsl_blas_dnrm2(fit.whitened), 2);
    fit.deviation =
        sqrt((prior_weight * pow(model->prior_deviation, 2) + squares) / (prior_weight + n));
    fit.log_likelihood = -(prior_weight + n) * log(fit.deviation);
    for (guint i = 0; i < n; i++)
        fit.log_likelihood -= log(gsl_matrix_get(fit.factor, i, i));
    return fit;
}

/* All algorithms at a point share their neighbours, so that their predictions compare. */
static void centre_on(ResidualModel *model, const ResidualSite *site)
{
    Observation *all = (Observation *)model->observations->data;
    for (guint i = 0; i < model->observations->len; i++)
        all[i].nearness = residual_nearness(&all[i].site, site);
    g_array_sort(model->observations, nearest_first);
    fit_clear(&model->fit);
    model->centre = *site;
    model->fit = fit_neighbours(model, common_share);
    for (int i = 0; i < MOST_DOUBLINGS; i++) {
        Fit wider = fit_neighbours(model, 4 * model->fit.common);
        if (wider.log_likelihood <= model->fit.log_likelihood + G_LN2) {
            fit_clear(&wider);
            return;
        }
        fit_clear(&model->fit);
        model->fit = wider;
    }
}

Residual residual_model_predict(ResidualModel *model, const ResidualSite *site)
{
    if (model->observations->len == 0)
        return (Residual){.deviation = model->prior_deviation};
    const Fit *fit = &model->fit;
    if (!fit->factor || residual_nearness(&model->centre, site) < 1)
        centre_on(model, site);
    double values[NEIGHBOURS], mean = 0;
    gsl_vector_view link = gsl_vector_view_array(values, fit->whitened->size);
    for (guint i = 0; i < link.vector.size; i++)
        values[i] =
            covariance(&g_array_index(model->observations, Observation, i).site, site, fit->common);
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, fit->factor, &link.vector);
    gsl_blas_ddot(&link.vector, fit->whitened, &mean);
    double left =
        sqrt(MAX(covariance(site, site, fit->common) - pow(gsl_blas_dnrm2(&link.vector), 2), 0));
    return (Residual){mean, fit->deviation * left, MAX(1 - left, 0)};
}
