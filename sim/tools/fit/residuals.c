#include "sim/tools/fit/residuals.h"

#include <math.h>

#include "models/support/error.h"
#include "sim/sweep/timing.h"

enum { FEW_RANKS = 16, MISLEADING_PERCENT = 15, LARGE_BYTES = 3000000 };

static const gint64 sizes[] = {24, 10000, LARGE_BYTES};

typedef struct {
    CollCollective collective;
    const char *algorithm;
} TestAlgorithm;

/* A fan-out, a fan-in, and all neighbours at once. */
static const TestAlgorithm local_patterns[] = {
    {COLL_BCAST, "basic_linear"}, {COLL_GATHER, "basic_linear"}, {COLL_ALLGATHER, "ring"}};
static const TestAlgorithm every_distance = {COLL_ALLREDUCE, "recursive_doubling"};

static void add_cases(GArray *cases, TestAlgorithm pattern, int ranks, int ppn)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        Case call = {.collective = pattern.collective,
                     .algorithm = g_intern_static_string(pattern.algorithm),
                     .ranks = ranks,
                     .count = sizes[i],
                     .type = CASE_TYPE_CHAR,
                     .mapping.ppn = ppn};
        g_array_append_val(cases, call);
    }
}

static GArray *plan_cases(int ranks, int ppn, gboolean thorough)
{
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (size_t i = 0; thorough && i < G_N_ELEMENTS(local_patterns); i++)
        add_cases(cases, local_patterns[i], MIN(ranks, FEW_RANKS), ppn);
    add_cases(cases, every_distance, ranks, ppn);
    return cases;
}

static GArray *time_all(Pool *pool, const GArray *cases, GError **error)
{
    g_autoptr(GArray) timings = pool ? timing_run_quietly(pool, cases, 0, error) : NULL;
    for (guint i = 0; timings && i < timings->len; i++) {
        const TimeReply *timing = &g_array_index(timings, TimeReply, i);
        if (timing->status != TIMING_OK) {
            fail_simulation(error, "cannot test the fitted model: %s", timing->note);
            return NULL;
        }
    }
    return g_steal_pointer(&timings);
}

static JsonObject *residual_row(const Case *call, double smpi_us, double loggp_us)
{
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective", coll_collectives[call->collective].name);
    json_object_set_string_member(row, "algorithm", call->algorithm);
    json_object_set_int_member(row, "ranks", call->ranks);
    json_object_set_int_member(row, "ppn", call->mapping.ppn);
    json_object_set_int_member(row, "bytes", case_bytes(call));
    json_object_set_double_member(row, "smpi_us", smpi_us);
    json_object_set_double_member(row, "loggp_us", loggp_us);
    double error = smpi_us > 0 ? loggp_us / smpi_us - 1 : 0;
    /* Adding zero turns -0 into 0. */
    json_object_set_double_member(row, "error_percent", round(1e4 * error) / 100 + 0.0);
    return row;
}

gboolean residuals_measure(Pool *smpi, JsonObject *model, int ranks, int ppn, gboolean thorough,
                           JsonArray *residuals, GError **error)
{
    g_autoptr(GArray) cases = plan_cases(ranks, ppn, thorough);
    g_autoptr(GArray) reference = time_all(smpi, cases, error);
    if (!reference)
        return FALSE;
    g_autoptr(Setup) setup = setup_copy(pool_setup(smpi));
    setup->engine = ENGINE_LOGGP;
    setup->model = json_object_ref(model);
    g_autoptr(Pool) loggp = pool_new(setup, &(PoolOptions){.jobs = 1}, error);
    g_autoptr(GArray) modelled = time_all(loggp, cases, error);
    for (guint i = 0; modelled && i < cases->len; i++)
        json_array_add_object_element(residuals,
                                      residual_row(&g_array_index(cases, Case, i),
                                                   g_array_index(reference, TimeReply, i).time_us,
                                                   g_array_index(modelled, TimeReply, i).time_us));
    return modelled != NULL;
}

static double error_of(JsonObject *row)
{
    return row ? json_object_get_double_member(row, "error_percent") : 0;
}

static void warn(JsonArray *warnings, const char *cause, JsonObject *row)
{
    g_autofree char *text = g_strdup_printf(
        "%s: %s %s of %" G_GINT64_FORMAT " bytes on %" G_GINT64_FORMAT
        " ranks takes %.2f times as long on SMPI",
        cause, json_object_get_string_member(row, "collective"),
        json_object_get_string_member(row, "algorithm"), json_object_get_int_member(row, "bytes"),
        json_object_get_int_member(row, "ranks"), 100 / MAX(100 + error_of(row), 0.01));
    json_array_add_string_element(warnings, text);
}

/* Latency hardly counts at the largest size, so a shortfall there is a link that flows share. */
void residuals_judge(JsonArray *residuals, JsonArray *warnings)
{
    JsonObject *most_contended = NULL, *worst = NULL;
    for (guint i = 0; i < json_array_get_length(residuals); i++) {
        JsonObject *row = json_array_get_object_element(residuals, i);
        if (json_object_get_int_member(row, "bytes") == LARGE_BYTES &&
            error_of(row) < error_of(most_contended))
            most_contended = row;
        if (fabs(error_of(row)) > fabs(error_of(worst)))
            worst = row;
    }
    if (error_of(most_contended) < -MISLEADING_PERCENT)
        warn(warnings, "the platform is contended, and LogGP will mislead for large messages",
             most_contended);
    else if (fabs(error_of(worst)) > MISLEADING_PERCENT)
        warn(warnings, "the model fits this platform only roughly", worst);
}
