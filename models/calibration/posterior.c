/* Errors are logarithms of ratios, and the unknowns are the logarithms of the costs. The search is
 * Levenberg and Marquardt's, on squares that are reweighted so that outliers count little. */
#include "models/calibration/posterior.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

#include "models/calibration/pair_times.h"

#define N N_FIT_QUANTITIES

enum { MAX_STEPS = 60 };

/* Errors below the first count by their square, and larger ones in proportion, over the second. */
static const double SMALL_ERROR = 0.03, USUAL_ERROR = 0.2;

/* The rows of one benchmark err alike, so together they count as no more than this many. */
static const double ROWS_OF_A_BENCHMARK = 15, ROWS_OF_COLLECTIVES = 150;

/* As logarithms: how far the calls' responses are trusted, for terms of a sum and for factors. */
static const double REACH_OF_TERM = 4, REACH_OF_FACTOR = 0.7;

struct Posterior {
    const Prior *prior;
    const GArray *pairs, *memory;
    const CallResponse *calls;
    guint n_calls, n_rows;
    double *weights; /* of the calls, the pairs and the memory rates, in that order */
};

static int benchmark_of(const Posterior *posterior, guint row)
{
    if (row >= posterior->pairs->len) {
        MeasuredMemory memory =
            g_array_index(posterior->memory, MeasuredMemory, row - posterior->pairs->len);
        return 2 * (N_PAIR_KINDS * N_LEVELS + (int)memory.kind) + (memory.cores > 1);
    }
    MeasuredPair pair = g_array_index(posterior->pairs, MeasuredPair, row);
    return 2 * (int)(pair.kind * N_LEVELS + pair.level) + (pair.pairs > 1);
}

Posterior *posterior_new(const Prior *prior, const Measurements *measurements,
                         const CallResponse *calls, guint n_calls)
{
    guint n_others = measurements->pairs->len + measurements->memory->len;
    Posterior *posterior = g_new(Posterior, 1);
    *posterior = (Posterior){prior,
                             measurements->pairs,
                             measurements->memory,
                             calls,
                             n_calls,
                             n_calls + n_others,
                             g_new(double, n_calls + n_others)};
    double total = 0;
    for (guint i = 0; i < n_calls; i++)
        total += calls[i].weight;
    for (guint i = 0; i < n_calls; i++)
        posterior->weights[i] = calls[i].weight / total * fmin(n_calls, ROWS_OF_COLLECTIVES);
    int rows[2 * (N_PAIR_KINDS * N_LEVELS + N_MEMORY_KINDS)] = {0};
    for (guint i = 0; i < n_others; i++)
        rows[benchmark_of(posterior, i)]++;
    for (guint i = 0; i < n_others; i++)
        posterior->weights[n_calls + i] =
            fmin(1, ROWS_OF_A_BENCHMARK / rows[benchmark_of(posterior, i)]);
    return posterior;
}

void posterior_free(Posterior *posterior)
{
    g_free(posterior->weights);
    g_free(posterior);
}

static gboolean is_free(const Posterior *posterior, FitQuantity quantity)
{
    return posterior->prior->roles[quantity] == ROLE_FREE;
}

static gboolean is_term(FitQuantity quantity)
{
    return fit_quantities[quantity].unit < FIT_SIZE;
}

/* The logarithm of a cost over the same in `from`. */
static double change(FitQuantity quantity, const Estimate *from, const Estimate *to)
{
    return log(fit_cost(quantity, to->values.of[quantity] / from->values.of[quantity]));
}

/* The calls were simulated at `origin`. */
static void find_errors(const Posterior *posterior, const Estimate *origin, const Estimate *at,
                        double *errors)
{
    double terms[N] = {0}, factors[N] = {0};
    for (FitQuantity q = 0; q < N; q++) {
        if (is_free(posterior, q) && is_term(q))
            terms[q] = expm1(change(q, origin, at));
        else if (is_free(posterior, q))
            factors[q] = change(q, origin, at);
    }
    for (guint i = 0; i < posterior->n_calls; i++) {
        const CallResponse *call = &posterior->calls[i];
        double sum = 0, product = 0, share = 0;
        for (FitQuantity q = 0; q < N; q++) {
            sum += call->elasticity.of[q] * terms[q];
            product += call->elasticity.of[q] * factors[q];
            share += is_term(q) ? call->elasticity.of[q] : 0;
        }
        /* Paths that tie each claim the whole time when they slow down, but not as they speed up.
         */
        sum /= sum < 0 ? fmax(share, 1) : 1;
        *errors++ = log(fmax(call->simulated * fmax(1 + sum, 0.01), MEASUREMENTS_LEAST_TIME) /
                        call->measured) +
                    product;
    }
    Platform platform = prior_platform(posterior->prior, at);
    for (guint i = 0; i < posterior->pairs->len; i++) {
        const MeasuredPair *pair = &g_array_index(posterior->pairs, MeasuredPair, i);
        *errors++ =
            log(fmax(pair_seconds(&platform, pair), MEASUREMENTS_LEAST_TIME) / pair->seconds);
    }
    for (guint i = 0; i < posterior->memory->len; i++) {
        const MeasuredMemory *memory = &g_array_index(posterior->memory, MeasuredMemory, i);
        *errors++ = log(memory->rate / memory_rate(&platform, memory));
    }
}

static double precision(FitQuantity quantity)
{
    return pow(log(fit_quantities[quantity].spread), -2);
}

static double loss_at(const Posterior *posterior, const Estimate *origin, const Estimate *at)
{
    g_autofree double *errors = g_new0(double, posterior->n_rows);
    find_errors(posterior, origin, at, errors);
    double loss = 0;
    for (guint i = 0; i < posterior->n_rows; i++)
        loss += posterior->weights[i] * (hypot(errors[i], SMALL_ERROR) - SMALL_ERROR) / USUAL_ERROR;
    for (FitQuantity q = 0; q < N; q++)
        if (is_free(posterior, q))
            loss += precision(q) * pow(change(q, &posterior->prior->centre, at), 2) / 2;
    return loss;
}

double posterior_loss(const Posterior *posterior, const Estimate *estimate)
{
    return loss_at(posterior, estimate, estimate);
}

static void move(const Posterior *posterior, const Estimate *origin, FitQuantity q, double step,
                 Estimate *at)
{
    double reach = exp(is_term(q) || posterior->n_calls == 0 ? REACH_OF_TERM : REACH_OF_FACTOR);
    double value = at->values.of[q] * fit_cost(q, exp(step));
    value = CLAMP(value, origin->values.of[q] / reach, origin->values.of[q] * reach);
    at->values.of[q] = CLAMP(value, posterior->prior->least.of[q], posterior->prior->most.of[q]);
}

typedef struct {
    double curvature[N][N], gradient[N];
} Quadratic;

/* Of each error against one unknown, which goes the other way if it is at a bound. */
static void find_slopes(const Posterior *posterior, const Estimate *origin, const Estimate *at,
                        FitQuantity q, const double *errors, double *slopes)
{
    Estimate near = *at;
    move(posterior, origin, q, 1e-3, &near);
    if (fabs(change(q, at, &near)) < 1e-4)
        move(posterior, origin, q, -1e-3, &near);
    double step = change(q, at, &near);
    if (step == 0)
        return;
    find_errors(posterior, origin, &near, slopes);
    for (guint i = 0; i < posterior->n_rows; i++)
        slopes[i] = (slopes[i] - errors[i]) / step;
}

/* No row counts as more exact than `least_error`. */
static Quadratic expand(const Posterior *posterior, const Estimate *origin, const Estimate *at,
                        double least_error)
{
    gsize n = posterior->n_rows;
    g_autofree double *errors = g_new0(double, n), *slopes = g_new0(double, n *N);
    find_errors(posterior, origin, at, errors);
    Quadratic form = {0};
    for (FitQuantity q = 0; q < N; q++) {
        form.curvature[q][q] = precision(q);
        if (is_free(posterior, q)) {
            form.gradient[q] = precision(q) * change(q, &posterior->prior->centre, at);
            find_slopes(posterior, origin, at, q, errors, slopes + q * n);
        }
    }
    for (gsize i = 0; i < n; i++) {
        double weight = posterior->weights[i] / (hypot(errors[i], least_error) * USUAL_ERROR);
        for (int q = 0; q < N; q++) {
            form.gradient[q] += weight * slopes[q * n + i] * errors[i];
            for (int other = 0; other < N && slopes[q * n + i] != 0; other++)
                form.curvature[q][other] += weight * slopes[q * n + i] * slopes[other * n + i];
        }
    }
    return form;
}

static Estimate damped_step(const Posterior *posterior, const Estimate *origin, Estimate at,
                            Quadratic form, double damping)
{
    for (FitQuantity q = 0; q < N; q++) {
        Estimate downhill = at;
        if (is_free(posterior, q))
            move(posterior, origin, q, -copysign(1e-3, form.gradient[q]), &downhill);
        gboolean is_stuck = downhill.values.of[q] == at.values.of[q];
        form.curvature[q][q] *= is_stuck ? 1e12 : 1 + damping;
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(&form.curvature[0][0], N, N);
    gsl_vector_view step = gsl_vector_view_array(form.gradient, N);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_svx(&matrix.matrix, &step.vector);
    for (FitQuantity q = 0; q < N; q++)
        if (is_free(posterior, q) && fabs(form.gradient[q]) > 1e-7)
            move(posterior, origin, q, CLAMP(-form.gradient[q], -1, 1), &at);
    return at;
}

double posterior_improve(const Posterior *posterior, Estimate *estimate)
{
    const Estimate origin = *estimate;
    double loss = posterior_loss(posterior, estimate), damping = 0.01, gain = INFINITY;
    for (int step = 0; step < MAX_STEPS && gain > 1e-3; step++) {
        Quadratic form = expand(posterior, &origin, estimate, SMALL_ERROR);
        for (gain = 0; gain <= 0 && damping<1e4; damping *= gain> 0 ? 0.25 : 8) {
            Estimate next = damped_step(posterior, &origin, *estimate, form, damping);
            gain = fmax(loss - loss_at(posterior, &origin, &next), 0);
            if (gain > 0)
                *estimate = next;
        }
        loss -= gain;
    }
    return loss;
}

FitValues posterior_doubt(const Posterior *posterior, const Estimate *estimate)
{
    Quadratic form = expand(posterior, estimate, estimate, USUAL_ERROR);
    gsl_matrix_view matrix = gsl_matrix_view_array(&form.curvature[0][0], N, N);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_invert(&matrix.matrix);
    FitValues doubt;
    for (FitQuantity q = 0; q < N; q++)
        doubt.of[q] = sqrt(form.curvature[q][q] * precision(q));
    return doubt;
}
