#include <math.h>

#include "models/support/error.h"
#include "sim/cli/common/command.h"
#include "sim/cli/options/timed_sweep.h"
#include "sim/support/note.h"
#include "sim/sweep/result_keys.h"

enum { BASELINE, CANDIDATE, SIDES };
enum { MAX_SLOWDOWN_PERCENT = 1000000000 };

static const TimeReply *timing_at(const TimedSweep *sweep, guint point, int side)
{
    return &g_array_index(sweep->timings, TimeReply, point * SIDES + side);
}

static const Case *case_at(const TimedSweep *sweep, guint point)
{
    return &g_array_index(sweep->cases, Case, (gsize)point * SIDES);
}

static const char *label_of(const TimedSweep *sweep, int side)
{
    return ((const Selection *)sweep->selections->pdata[side])->label;
}

/* The candidate's time over the baseline's; NAN unless both ran. */
static double ratio_at(const TimedSweep *sweep, guint point)
{
    const TimeReply *baseline = timing_at(sweep, point, BASELINE);
    const TimeReply *candidate = timing_at(sweep, point, CANDIDATE);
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

static JsonObject *comparison_row(const TimedSweep *sweep, guint point)
{
    static const char *const time_keys[] = {"baseline_time_us", "candidate_time_us"};
    static const char *const prefixes[] = {"baseline_", "candidate_"};
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective",
                                  coll_collectives[case_at(sweep, point)->collective].name);
    json_object_set_string_member(row, "baseline", label_of(sweep, BASELINE));
    json_object_set_string_member(row, "candidate", label_of(sweep, CANDIDATE));
    timed_sweep_describe_case(sweep, point * SIDES, row);
    TimingStatus status = TIMING_OK;
    for (int side = 0; side < SIDES; side++) {
        const TimeReply *timing = timing_at(sweep, point, side);
        status = MAX(status, timing->status);
        set_number(row, time_keys[side], timing->status == TIMING_OK ? timing->time_us : NAN);
        result_add_statistics(row, prefixes[side], timing);
        if (timing->note) {
            g_autofree char *text = g_strdup_printf("%s: %s", label_of(sweep, side), timing->note);
            json_object_set_string_member(row, "note", text);
        }
    }
    double ratio = ratio_at(sweep, point);
    json_object_set_string_member(row, "status", timing_status_names[status]);
    set_number(row, "ratio", ratio);
    json_object_set_string_member(row, "faster",
                                  ratio < 1   ? label_of(sweep, CANDIDATE)
                                  : ratio > 1 ? label_of(sweep, BASELINE)
                                              : NULL);
    return row;
}

static int compare_points(gconstpointer a, gconstpointer b, gpointer sweep)
{
    const Case *first = case_at(sweep, *(const guint *)a);
    const Case *second = case_at(sweep, *(const guint *)b);
    if (first->mapping.ppn != second->mapping.ppn)
        return first->mapping.ppn - second->mapping.ppn;
    if (first->ranks != second->ranks)
        return first->ranks - second->ranks;
    return (first->count > second->count) - (first->count < second->count);
}

/* Marks each row where the faster side differs from that of the next smaller size, or of the next
 * smaller rank count if the sweep has one size, at the same ppn. */
static void mark_crossovers(const TimedSweep *sweep, JsonArray *rows)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean one_size = TRUE;
    for (guint point = 0; point < json_array_get_length(rows); point++) {
        one_size &= case_at(sweep, point)->count == case_at(sweep, 0)->count;
        if (ratio_at(sweep, point) < 1 || ratio_at(sweep, point) > 1)
            g_array_append_val(order, point);
    }
    g_array_sort_with_data(order, compare_points, (gpointer)sweep);
    for (guint i = 1; i < order->len; i++) {
        guint before = g_array_index(order, guint, i - 1), point = g_array_index(order, guint, i);
        const Case *from = case_at(sweep, before), *to = case_at(sweep, point);
        if (from->mapping.ppn != to->mapping.ppn || (!one_size && from->ranks != to->ranks) ||
            (ratio_at(sweep, before) < 1) == (ratio_at(sweep, point) < 1))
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

static gboolean hold_to_limit(const TimedSweep *sweep, double slowdown, GError **error)
{
    guint points = sweep->cases->len / SIDES, compared = 0, slower = 0, worst = 0;
    for (guint point = 0; point < points; point++) {
        double ratio = ratio_at(sweep, point);
        compared += !isnan(ratio);
        if (ratio > 1 + slowdown && (slower++ == 0 || ratio > ratio_at(sweep, worst)))
            worst = point;
    }
    if (compared == 0)
        return fail_input(error, "--max-slowdown: there is no case that both algorithms can run");
    if (compared < points)
        note("note: %u of %u cases could not be compared", points - compared, points);
    g_autofree char *ppn = sweep->sizes.ppns->len > 1
                               ? g_strdup_printf(" (%d a node)", case_at(sweep, worst)->mapping.ppn)
                               : g_strdup("");
    if (slower > 0)
        g_set_error(error, COLLSIM_ERROR, COLLSIM_ERROR_FOUND,
                    "regression: %s is more than %g%% slower than %s in %u of %u cases; worst "
                    "%.1f%% at %d ranks%s and %" G_GINT64_FORMAT " bytes",
                    label_of(sweep, CANDIDATE), 100 * slowdown, label_of(sweep, BASELINE), slower,
                    compared, 100 * (ratio_at(sweep, worst) - 1), case_at(sweep, worst)->ranks, ppn,
                    case_bytes(case_at(sweep, worst)));
    return slower == 0;
}

static gboolean compare(GOptionContext *context, GStrv *argv, GError **error)
{
    static const char columns[] =
        "ranks nodes ppn bytes baseline_time_us baseline_mean_time_us baseline_q1_us "
        "baseline_q3_us candidate_time_us candidate_mean_time_us candidate_q1_us candidate_q3_us "
        "ratio faster crossover note";
    g_auto(TimedSweep) sweep = {0};
    g_autofree char *limit = NULL;
    double slowdown = 0;
    const GOptionEntry entries[] = {{"max-slowdown", 0, 0, G_OPTION_ARG_FILENAME, &limit,
                                     "Exit with 1 if the candidate is ever slower by more",
                                     "PERCENT"},
                                    G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
    timed_sweep_add_options(&sweep, context);
    if (!command_parse(context, argv, 3, 3, error) ||
        !command_percent("--max-slowdown", limit, MAX_SLOWDOWN_PERCENT, &slowdown, error))
        return FALSE;
    g_autofree char *both = g_strjoinv(",", *argv + 1);
    if (!timed_sweep_plan(&sweep, (*argv)[0], both, error))
        return FALSE;
    if (sweep.selections->len != SIDES)
        return fail_input(error, "BASELINE and CANDIDATE are one algorithm each");
    if (!timed_sweep_run(&sweep, 0, error))
        return FALSE;

    g_autoptr(JsonArray) rows = json_array_new();
    for (guint point = 0; point < sweep.cases->len / SIDES; point++)
        json_array_add_object_element(rows, comparison_row(&sweep, point));
    mark_crossovers(&sweep, rows);
    return timed_sweep_report(&sweep, rows, columns, error) &&
           (!limit || hold_to_limit(&sweep, slowdown, error));
}

const Command compare_command = {
    "compare", "COLLECTIVE BASELINE CANDIDATE", "Compare two algorithms over ranks and sizes",
    "collsim compare allreduce recursive_doubling ring --platform ethernet-10g --ranks 12 "
    "--size 1K..1M",
    compare};
