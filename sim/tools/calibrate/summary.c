#include "sim/tools/calibrate/summary.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/calibration/pair_times.h"
#include "models/support/units.h"
#include "sim/support/note.h"

/* A quantity counts as found if the data leave less than this share of the prior's doubt. */
static const double MOST_DOUBT = 0.7;

static gboolean is_open(const Prior *prior, const Calibration *calibration, FitQuantity quantity)
{
    return prior->roles[quantity] == ROLE_FREE && calibration->doubt.of[quantity] > MOST_DOUBT;
}

static void note_settings(const Platform *platform)
{
    g_autofree char *bandwidth = platform_format_bits(platform->bandwidth);
    g_autofree char *latency = platform_format_time(platform->latency);
    g_autofree char *serial = units_format_size(platform->serial_exchange);
    g_autoptr(GString) breaks = g_string_new(platform->n_ranges > 1 ? NULL : " none");
    for (int i = 1; i < platform->n_ranges; i++)
        g_string_append_printf(breaks, " %" G_GINT64_FORMAT, platform->ranges[i].min_bytes);
    note("  links: %s, %s each", bandwidth, latency);
    note("  breakpoints:%s; eager below %" G_GINT64_FORMAT " bytes", breaks->str,
         platform->eager_limit);
    if (node_states(&platform->node, NODE_BLOCKING_EAGER_LIMIT))
        note("  blocking sends are eager below %.0f bytes",
             platform->node.value[NODE_BLOCKING_EAGER_LIMIT]);
    if (node_get(&platform->node, NODE_SOCKET_CHUNK, 0) == 1)
        note("  a node's ranks alternate between its sockets");
    if (platform->serial_exchange != PLATFORM_NEVER)
        note("  from %s, two ranks' messages to each other take turns%s", serial,
             platform->cross_traffic ? ", as over TCP (see --transport)" : "");
}

/* One line for each benchmark that is missing. */
static void note_open(const Prior *prior, const Calibration *calibration)
{
    gboolean is_told[N_FIT_QUANTITIES] = {0};
    for (FitQuantity first = 0; first < N_FIT_QUANTITIES; first++) {
        const char *benchmark = fit_quantities[first].benchmark;
        g_autoptr(GString) list = g_string_new(NULL);
        for (FitQuantity q = first; q < N_FIT_QUANTITIES; q++) {
            if (is_told[q] || !is_open(prior, calibration, q) ||
                !g_str_equal(fit_quantities[q].benchmark, benchmark))
                continue;
            g_autofree char *value = fit_quantity_format(q, calibration->estimate.values.of[q]);
            g_string_append_printf(list, "%s%s (%s)", list->len ? ", " : "", fit_quantities[q].name,
                                   value);
            is_told[q] = TRUE;
        }
        if (list->len > 0)
            note("  not determined: %s; add %s", list->str, benchmark);
    }
}

void calibration_note(const Prior *prior, const Calibration *calibration)
{
    Platform platform = prior_platform(prior, &calibration->estimate);
    note_settings(&platform);
    for (FitQuantity q = 0; q < N_FIT_QUANTITIES; q++) {
        if (prior->roles[q] != ROLE_FREE || is_open(prior, calibration, q))
            continue;
        double found = calibration->estimate.values.of[q];
        g_autofree char *value = fit_quantity_format(q, found);
        gboolean is_at_bound = fit_quantities[q].unit != FIT_RATIO &&
                               (found <= prior->least.of[q] || found >= prior->most.of[q]);
        note("  %s: %s%s", fit_quantities[q].name, value,
             is_at_bound ? ", the limit of what is plausible" : "");
    }
    note_open(prior, calibration);
}

static double error_percent(double ratio)
{
    return 100 * (fmax(ratio, 1 / ratio) - 1);
}

void calibration_note_check(const Platform *platform, const Measurements *measurements,
                            const CallSample *sample)
{
    g_autofree double *errors = g_new(double, measurements->pairs->len + measurements->memory->len);
    guint n = 0;
    for (guint i = 0; i < measurements->pairs->len; i++) {
        const MeasuredPair *pair = &g_array_index(measurements->pairs, MeasuredPair, i);
        if (pair->kind != PAIR_PINGPONG || pair->pairs > 1 || pair->level == LEVEL_NODE)
            errors[n++] = error_percent(pair_seconds(platform, pair) / pair->seconds);
    }
    for (guint i = 0; i < measurements->memory->len; i++) {
        const MeasuredMemory *memory = &g_array_index(measurements->memory, MeasuredMemory, i);
        errors[n++] = error_percent(memory_rate(platform, memory) / memory->rate);
    }
    if (n > 0)
        note("  %u other rows of pairs and of memory, by formula: median error %.1f%%", n,
             gsl_stats_median(errors, 1, n));
    if (!platform->validity.has_error)
        note("  no validated error: add timings of collectives");
    else
        note("  validated error: %.1f%%, on %s", platform->validity.error_percent,
             sample->checked->len > 0 ? "collectives that the fit did not see"
                                      : "the fitted collectives, as there were none to spare");
}

static void include_cases(Validity *validity, const GArray *cases)
{
    for (guint i = 0; i < cases->len; i++) {
        const Case *call = &g_array_index(cases, MeasuredCase, i).call;
        validity_include(validity, (gint64[]){call->ranks, MIN(call->mapping.ppn, call->ranks),
                                              case_bytes(call)});
    }
}

Validity calibration_validity(const Measurements *measurements, const CallSample *sample,
                              const GArray *cases, const GArray *times)
{
    Validity validity = {0};
    include_cases(&validity, sample->fitted);
    include_cases(&validity, sample->checked);
    for (guint i = 0; cases->len == 0 && i < measurements->pairs->len; i++) {
        MeasuredPair pair = g_array_index(measurements->pairs, MeasuredPair, i);
        gint64 ranks = 2 * (gint64)pair.pairs;
        validity_include(&validity,
                         (gint64[]){ranks, pair.level == LEVEL_NETWORK ? pair.pairs : ranks,
                                    (gint64)pair.bytes});
    }
    g_autofree double *errors = g_new(double, cases->len);
    for (guint i = 0; i < cases->len; i++) {
        double ratio = fmax(g_array_index(times, double, i), MEASUREMENTS_LEAST_TIME) /
                       g_array_index(cases, MeasuredCase, i).measured->seconds;
        errors[i] = error_percent(ratio);
    }
    validity.has_error = cases->len > 0;
    validity.error_percent = fmin(gsl_stats_median(errors, 1, cases->len), 1e9);
    return validity;
}
