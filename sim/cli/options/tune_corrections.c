#include "sim/cli/options/tune_corrections.h"

#include <string.h>

#include "models/support/error.h"
#include "sim/case/measured_call.h"
#include "sim/cli/options/measured_options.h"
#include "sim/support/note.h"
#include "sim/tools/calibrate/measured_library.h"

typedef struct {
    gboolean wanted[COLL_N_COLLECTIVES];
    int least_ppn, most_ppn;
    Placement placement;
} Tuned;

static Tuned tuned_by(const GArray *subjects)
{
    Tuned tuned = {.least_ppn = G_MAXINT};
    for (guint i = 0; i < subjects->len; i++) {
        const TuneSubject *subject = &g_array_index(subjects, TuneSubject, i);
        tuned.wanted[subject->collective] = TRUE;
        tuned.least_ppn = MIN(tuned.least_ppn, subject->ppn);
        tuned.most_ppn = MAX(tuned.most_ppn, subject->ppn);
        tuned.placement = subject->mapping.placement;
    }
    return tuned;
}

/* An option with one value also describes the files that name none. */
static gboolean read_files(const TuneScope *scope, char *const *paths, const Tuned *tuned,
                           Measurements *measurements, GError **error)
{
    g_autofree char *ppn = g_strdup_printf("%d", tuned->most_ppn);
    gboolean one_count = run_facts_set(&(RunFacts){0}, "ranks", scope->sweep.ranks, NULL);
    MeasuredOptions options = {.selections = scope->selections,
                               .library = scope->library ? (char *)scope->library->name : NULL,
                               .ranks = one_count ? scope->sweep.ranks : NULL,
                               .ppn = tuned->least_ppn == tuned->most_ppn ? ppn : NULL,
                               .placement = (char *)placement_names[tuned->placement],
                               .only_calls = TRUE};
    return measured_options_read(&options, paths, FALSE, measurements, error);
}

/* collsim-bench runs an algorithm as named or not at all, where a library may swap it. */
static void settle_algorithm(MeasuredCase *row)
{
    const char *owner = NULL;
    const char *named = measured_call_algorithm(row->measured, row->call.collective, &owner, NULL);
    if (g_str_equal(row->measured->engine, "native") &&
        !g_str_equal(named, TABLE_LIBRARY_DEFAULT) &&
        strncmp(named, row->call.algorithm, strcspn(named, ":")) != 0)
        row->call.algorithm = named;
}

static gboolean fits_machine(const Case *call, const Tuned *tuned, const Pool *pool)
{
    int ppn = MIN(call->mapping.ppn, call->ranks);
    if (pool_setup(pool)->hosts && ppn != MIN(tuned->most_ppn, call->ranks))
        return FALSE;
    gboolean is_spread = ppn > 1 && ppn < call->ranks;
    return ppn <= tuned->most_ppn && (!is_spread || call->mapping.placement == tuned->placement) &&
           pool_check_ranks(pool, call->ranks, call->mapping, NULL);
}

static GArray *keep_relevant(const GArray *rows, const Tuned *tuned, const TuneOptions *options,
                             GError **error)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(MeasuredCase));
    guint unlike = 0;
    for (guint i = 0; i < rows->len; i++) {
        MeasuredCase row = g_array_index(rows, MeasuredCase, i);
        if (!row.call.algorithm || !tuned->wanted[row.call.collective] || row.call.ranks == 1)
            continue;
        if (!measured_library_check_for_table(row.measured, options->library, error))
            return NULL;
        settle_algorithm(&row);
        if (fits_machine(&row.call, tuned, options->engines.deciding))
            g_array_append_val(kept, row);
        else
            unlike++;
    }
    if (unlike > 0)
        note("warning: %u measurements are left out: they have more ranks a node than are tuned, "
             "another placement, or more nodes than the platform",
             unlike);
    if (kept->len == 0)
        fail_input(error, "no measurement is left of the collectives that are tuned");
    return kept->len ? g_steal_pointer(&kept) : NULL;
}

static void note_coverage(const Corrections *corrections, const Tuned *tuned)
{
    for (int i = 0; i < COLL_N_COLLECTIVES; i++) {
        g_autoptr(GArray) calls = corrections_calls(corrections, i);
        TimingMethod method = corrections_method(corrections, i);
        if (tuned->wanted[i] && calls->len == 0)
            note("note: %s is not corrected: there are no measurements of it",
                 coll_collectives[i].name);
        if (method != METHOD_NONE)
            note_once("note: where the measurements' method is %s, the table's times are those "
                      "that this benchmark would report",
                      timing_method_names[method]);
    }
}

Corrections *tune_corrections_read(const TuneScope *scope, char *const *paths,
                                   const GArray *subjects, const TuneOptions *options,
                                   GError **error)
{
    Tuned tuned = tuned_by(subjects);
    g_autoptr(Measurements) measurements = measurements_new();
    if (!read_files(scope, paths, &tuned, measurements, error))
        return NULL;
    g_autoptr(GArray) rows = measured_cases_new(measurements, options->library, error);
    measured_options_show_warnings(measurements);
    g_autoptr(GArray) kept = rows ? keep_relevant(rows, &tuned, options, error) : NULL;
    Corrections *corrections = kept ? corrections_new(kept, options->engines.deciding,
                                                      options->library, options->uncertainty, error)
                                    : NULL;
    if (corrections)
        note_coverage(corrections, &tuned);
    return corrections;
}
