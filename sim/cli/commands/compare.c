#include <math.h>
#include <stdio.h>

#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/comparison.h"
#include "sim/support/note.h"
#include "sim/sweep/result_keys.h"

enum { MAX_SLOWDOWN_PERCENT = 1000000000 };

static const TimeReply *timing_at(const Comparison *comparison, guint point, Side side)
{
    guint index = 0;
    const TimedSweep *sweep = comparison_sweep(comparison, point, side, &index);
    return &g_array_index(sweep->timings, TimeReply, index);
}

static const Case *case_at(const Comparison *comparison, guint point)
{
    guint index = 0;
    const TimedSweep *sweep = comparison_sweep(comparison, point, BASELINE, &index);
    return &g_array_index(sweep->cases, Case, index);
}

/* The candidate's time over the baseline's; NAN unless both ran. */
static double ratio_at(const Comparison *comparison, guint point)
{
    const TimeReply *baseline = timing_at(comparison, point, BASELINE);
    const TimeReply *candidate = timing_at(comparison, point, CANDIDATE);
    if (baseline->status != TIMING_OK || candidate->status != TIMING_OK)
        return NAN;
    return candidate->time_us == baseline->time_us ? 1 : candidate->time_us / baseline->time_us;
}

static void set_number(JsonObject *row, const char *key, double number)
{
    if (isfinite(number))
        json_object_set_double_member(row, key, number);
    else
        json_object_set_null_member(row, key);
}

static JsonObject *comparison_row(const Comparison *comparison, guint point)
{
    static const char *const time_keys[] = {"baseline_time_us", "candidate_time_us"};
    static const char *const prefixes[] = {"baseline_", "candidate_"};
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective",
                                  coll_collectives[case_at(comparison, point)->collective].name);
    json_object_set_string_member(row, "baseline", comparison->algorithms[BASELINE]);
    json_object_set_string_member(row, "candidate", comparison->algorithms[CANDIDATE]);
    guint index = 0;
    const TimedSweep *sweep = comparison_sweep(comparison, point, BASELINE, &index);
    timed_sweep_describe_case(sweep, index, row);
    TimingStatus status = TIMING_OK;
    for (Side side = 0; side < SIDES; side++) {
        const TimeReply *timing = timing_at(comparison, point, side);
        status = MAX(status, timing->status);
        set_number(row, time_keys[side], timing->status == TIMING_OK ? timing->time_us : NAN);
        result_add_statistics(row, prefixes[side], timing);
        if (timing->note) {
            g_autofree char *text =
                g_strdup_printf("%s: %s", comparison->labels[side], timing->note);
            json_object_set_string_member(row, "note", text);
        }
    }
    double ratio = ratio_at(comparison, point);
    json_object_set_string_member(row, "status", timing_status_names[status]);
    set_number(row, "ratio", ratio);
    json_object_set_string_member(row, "faster",
                                  ratio < 1   ? comparison->labels[CANDIDATE]
                                  : ratio > 1 ? comparison->labels[BASELINE]
                                              : NULL);
    return row;
}

static int compare_points(gconstpointer a, gconstpointer b, gpointer comparison)
{
    const Case *first = case_at(comparison, *(const guint *)a);
    const Case *second = case_at(comparison, *(const guint *)b);
    if (first->mapping.ppn != second->mapping.ppn)
        return first->mapping.ppn - second->mapping.ppn;
    if (first->ranks != second->ranks)
        return first->ranks - second->ranks;
    return COMPARE(first->count, second->count);
}

/* Marks each row where the faster side differs from that of the next smaller size, or of the next
 * smaller rank count if the sweep has one size, at the same ppn. */
static void mark_crossovers(const Comparison *comparison, JsonArray *rows)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean one_size = TRUE;
    for (guint point = 0; point < json_array_get_length(rows); point++) {
        one_size &= case_at(comparison, point)->count == case_at(comparison, 0)->count;
        if (ratio_at(comparison, point) < 1 || ratio_at(comparison, point) > 1)
            g_array_append_val(order, point);
    }
    g_array_sort_with_data(order, compare_points, (gpointer)comparison);
    for (guint i = 1; i < order->len; i++) {
        guint before = g_array_index(order, guint, i - 1), point = g_array_index(order, guint, i);
        const Case *from = case_at(comparison, before), *to = case_at(comparison, point);
        if (from->mapping.ppn != to->mapping.ppn || (!one_size && from->ranks != to->ranks) ||
            (ratio_at(comparison, before) < 1) == (ratio_at(comparison, point) < 1))
            continue;
        g_autofree char *text =
            one_size
                ? g_strdup_printf("between %d and %d ranks", from->ranks, to->ranks)
                : g_strdup_printf("between %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT " bytes",
                                  case_bytes(from), case_bytes(to));
        json_object_set_string_member(json_array_get_object_element(rows, point), "crossover",
                                      text);
    }
}

static gboolean hold_to_limit(const Comparison *comparison, double slowdown, GError **error)
{
    guint points = comparison_points(comparison), compared = 0, slower = 0, worst = 0;
    for (guint point = 0; point < points; point++) {
        double ratio = ratio_at(comparison, point);
        compared += !isnan(ratio);
        if (ratio > 1 + slowdown && (slower++ == 0 || ratio > ratio_at(comparison, worst)))
            worst = point;
    }
    if (compared == 0)
        return fail_input(error, "--max-slowdown: there is no case that both algorithms can run");
    if (compared < points)
        note("note: %u of %u cases could not be compared", points - compared, points);
    g_autofree char *ppn =
        comparison->sweeps->sizes.ppns->len > 1
            ? g_strdup_printf(" (%d a node)", case_at(comparison, worst)->mapping.ppn)
            : g_strdup("");
    if (slower > 0)
        g_set_error(error, COLLSIM_ERROR, COLLSIM_ERROR_FOUND,
                    "regression: %s is more than %g%% slower than %s in %u of %u cases; worst "
                    "%.1f%% at %d ranks%s and %" G_GINT64_FORMAT " bytes",
                    comparison->labels[CANDIDATE], 100 * slowdown, comparison->labels[BASELINE],
                    slower, compared, 100 * (ratio_at(comparison, worst) - 1),
                    case_at(comparison, worst)->ranks, ppn, case_bytes(case_at(comparison, worst)));
    return slower == 0;
}

static void add_machines(const Comparison *comparison, guint point, JsonObject *row)
{
    json_object_set_string_member(row, "baseline_platform", comparison->machines[BASELINE]);
    json_object_set_string_member(row, "candidate_platform", comparison->machines[CANDIDATE]);
    json_object_set_object_member(
        row, "candidate_settings",
        pool_settings(comparison->sweeps[CANDIDATE].pool, case_at(comparison, point)->mapping));
}

/* Weighs each row by its calls, and returns a sentence on the sums. */
static char *weigh(const Comparison *comparison, JsonArray *rows)
{
    const ProfileCell *cells = (const ProfileCell *)comparison->cells->data;
    double totals[SIDES] = {0}, calls = 0;
    guint left_out = 0;
    for (guint point = 0; point < comparison->cells->len; point++) {
        gboolean has_both = !isnan(ratio_at(comparison, point));
        left_out += !has_both;
        calls += has_both ? cells[point].calls : 0;
        for (Side side = 0; side < SIDES && has_both; side++)
            totals[side] += cells[point].calls * timing_at(comparison, point, side)->time_us;
    }
    for (guint point = 0; point < comparison->cells->len; point++) {
        JsonObject *row = json_array_get_object_element(rows, point);
        double ratio = ratio_at(comparison, point);
        double share = isnan(ratio)
                           ? NAN
                           : 100 * cells[point].calls *
                                 timing_at(comparison, point, BASELINE)->time_us / totals[BASELINE];
        profile_cell_describe(&cells[point], row);
        set_number(row, "share_percent", share);
        set_number(row, "saves_percent", share * (1 - ratio));
        json_object_set_string_member(row, "profile", comparison->profile);
    }
    if (left_out)
        note("warning: %u of %u cells lack a time on one side, and are not in the sums", left_out,
             comparison->cells->len);
    g_autofree char *baseline = profile_format_time(totals[BASELINE]);
    g_autofree char *candidate = profile_format_time(totals[CANDIDATE]);
    return g_strdup_printf(
        "The %.0f calls take %s for %s, and %s for %s: %.2f times as long (simulated).", calls,
        baseline, comparison->labels[BASELINE], candidate, comparison->labels[CANDIDATE],
        totals[BASELINE] > 0 ? totals[CANDIDATE] / totals[BASELINE] : 1);
}

static gboolean check_candidate(const Comparison *comparison, GError **error)
{
    for (guint point = 0; point < comparison_points(comparison); point++) {
        const TimeReply *timing = timing_at(comparison, point, CANDIDATE);
        const Case *call = case_at(comparison, point);
        if (timing->status == TIMING_FAILED)
            return fail_simulation(
                error, "%s failed on %d ranks with count %" G_GINT64_FORMAT ": %s",
                comparison->labels[CANDIDATE], call->ranks, call->count, timing->note);
    }
    return TRUE;
}

static gboolean print_rows(const Comparison *comparison, GError **error)
{
    static const char columns[] =
        "ranks nodes ppn bytes baseline_time_us baseline_mean_time_us baseline_q1_us "
        "baseline_q3_us candidate_time_us candidate_mean_time_us candidate_q1_us candidate_q3_us "
        "ratio faster crossover note";
    static const char weighted_columns[] =
        "collective ranks ppn bytes calls baseline_time_us candidate_time_us ratio share_percent "
        "saves_percent note";
    g_autoptr(JsonArray) rows = json_array_new();
    for (guint point = 0; point < comparison_points(comparison); point++) {
        JsonObject *row = comparison_row(comparison, point);
        if (comparison->machines[BASELINE])
            add_machines(comparison, point, row);
        json_array_add_object_element(rows, row);
    }
    g_autofree char *sums = comparison->cells ? weigh(comparison, rows) : NULL;
    if (!sums)
        mark_crossovers(comparison, rows);
    gboolean printed =
        timed_sweep_report(comparison->sweeps, rows, sums ? weighted_columns : columns, error);
    if (sums && output_format() == FORMAT_TABLE)
        printf("\n%s\n", sums);
    else if (sums)
        note("%s", sums);
    return printed && check_candidate(comparison, error);
}

static gboolean compare(GOptionContext *context, GStrv *argv, GError **error)
{
    g_auto(Comparison) comparison = {0};
    g_autofree char *limit = NULL;
    double slowdown = 0;
    const GOptionEntry entries[] = {{"max-slowdown", 0, 0, G_OPTION_ARG_FILENAME, &limit,
                                     "Exit with 1 if the candidate is ever slower by more",
                                     "PERCENT"},
                                    G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
    comparison_add_options(&comparison, context);
    return command_parse(context, argv, 1, 3, error) &&
           command_percent("--max-slowdown", limit, MAX_SLOWDOWN_PERCENT, &slowdown, error) &&
           comparison_run(&comparison, *argv, error) && print_rows(&comparison, error) &&
           (!limit || hold_to_limit(&comparison, slowdown, error));
}

const Command compare_command = {
    "compare", "COLLECTIVE BASELINE [CANDIDATE]",
    "Compare two algorithms or two machines, over ranks and sizes or over a profile",
    "collsim compare allreduce recursive_doubling ring --platform ethernet-10g --ranks 12 "
    "--size 1K..1M",
    compare};
