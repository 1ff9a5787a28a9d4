#include "sim/tools/audit/audit.h"

#include <string.h>

#include "models/library/facts/spec.h"
#include "sim/decision/library_case.h"
#include "sim/tools/tune/space.h"

enum { MAX_SEGMENTS = 128 };

/* Contention only adds time, so what is this much slower without it cannot win. */
#define HOPELESS 1.5

/* Cases to time, each with the index of the cell that it is for. */
typedef struct {
    GArray *cases, *owners;
} CellCases;

static CellCases batch_new(void)
{
    return (CellCases){g_array_new(FALSE, FALSE, sizeof(Case)),
                       g_array_new(FALSE, FALSE, sizeof(guint))};
}

static void batch_clear(CellCases *batch)
{
    g_array_unref(batch->cases);
    g_array_unref(batch->owners);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CellCases, batch_clear)

static const char *algorithm_at(const CellCases *batch, guint index)
{
    return g_array_index(batch->cases, Case, index).algorithm;
}

static guint owner_at(const CellCases *batch, guint index)
{
    return g_array_index(batch->owners, guint, index);
}

/* A cell's cases must be added one after another. Repeats are left out. */
static void batch_add(CellCases *batch, guint owner, Case call, const char *algorithm)
{
    for (guint i = batch->cases->len; i-- > 0 && owner_at(batch, i) == owner;) {
        if (algorithm_at(batch, i) == algorithm)
            return;
    }
    call.algorithm = algorithm;
    g_array_append_val(batch->cases, call);
    g_array_append_val(batch->owners, owner);
}

static const char *resolve(const Audit *audit, const Case *call, const char *asked)
{
    return library_case_resolve_on(pool_setup(audit->deciding), &audit->job, call, asked);
}

static void set_best(AuditCell *cell, const char *algorithm, const TimeReply *timing)
{
    cell->best_algorithm = algorithm;
    cell->best_time_us = timing->time_us;
    cell->best_mean_time_us = timing->mean_time_us;
    cell->best_spread = timing->spread;
}

static gboolean time_today(const Audit *audit, AuditCell *cells, guint n_cells, GError **error)
{
    g_auto(CellCases) batch = batch_new();
    for (guint i = 0; i < n_cells; i++) {
        cells[i].call.algorithm = resolve(audit, &cells[i].call, NULL);
        if (cells[i].call.algorithm)
            batch_add(&batch, i, cells[i].call, cells[i].call.algorithm);
        else
            cells[i].note = "the library fails this call, or runs an algorithm that collsim lacks";
    }
    g_autoptr(GArray) timings = timing_run(audit->deciding, batch.cases, 0, error);
    for (guint i = 0; timings && i < timings->len; i++) {
        const TimeReply *timing = &g_array_index(timings, TimeReply, i);
        AuditCell *cell = &cells[owner_at(&batch, i)];
        cell->failed = timing->status == TIMING_FAILED;
        cell->note = timing->status == TIMING_OK ? NULL : g_intern_string(timing->note);
        cell->time_us = timing->time_us;
        cell->mean_time_us = timing->mean_time_us;
        cell->spread = timing->spread;
        set_best(cell, cell->call.algorithm, timing);
    }
    return timings != NULL;
}

static void add_rivals(const Audit *audit, const Space *space, const AuditCell *cells,
                       CellCases *batch)
{
    g_autoptr(GPtrArray) candidates = space_candidates(space, cells->call.ranks);
    for (guint i = 0; i < space->counts->len; i++) {
        CollShape shape = case_shape(&cells[i].call);
        for (guint j = 0; !cells[i].note && j < candidates->len; j++) {
            const Candidate *candidate = candidates->pdata[j];
            if (candidate->hazards & ~audit->assumed || !space_covers(space, candidate, &shape))
                continue;
            const char *runs = resolve(audit, &cells[i].call, candidate->text);
            if (runs && runs != cells[i].call.algorithm)
                batch_add(batch, i, cells[i].call, runs);
        }
    }
}

static gboolean is_best_variant(const CellCases *rivals, const GArray *timings, guint index)
{
    guint first = index, owner = owner_at(rivals, index);
    while (first > 0 && owner_at(rivals, first - 1) == owner)
        first--;
    double time = g_array_index(timings, TimeReply, index).time_us;
    for (guint i = first; i < timings->len && owner_at(rivals, i) == owner; i++) {
        const TimeReply *other = &g_array_index(timings, TimeReply, i);
        if (other->status == TIMING_OK &&
            (other->time_us < time || (other->time_us == time && i < index)) &&
            spec_same_name(algorithm_at(rivals, i), algorithm_at(rivals, index)))
            return FALSE;
    }
    return TRUE;
}

/* Keeps of each algorithm its plain form and its best variant, unless they are hopeless. */
static gboolean shortlist(const Audit *audit, const AuditCell *cells, const CellCases *rivals,
                          CellCases *kept, GError **error)
{
    g_autoptr(GArray) timings = timing_run(audit->steering, rivals->cases, 0, error);
    for (guint i = 0; timings && i < timings->len; i++) {
        const TimeReply *timing = &g_array_index(timings, TimeReply, i);
        const AuditCell *cell = &cells[owner_at(rivals, i)];
        const char *algorithm = algorithm_at(rivals, i);
        if (timing->status == TIMING_OK && timing->time_us <= HOPELESS * cell->time_us &&
            (!strchr(algorithm, ':') || is_best_variant(rivals, timings, i)))
            batch_add(kept, owner_at(rivals, i), cell->call, algorithm);
    }
    return timings != NULL;
}

static gboolean time_rivals(const Audit *audit, const CellCases *rivals, AuditCell *cells,
                            GError **error)
{
    g_autoptr(GArray) timings = timing_run(audit->deciding, rivals->cases, 0, error);
    for (guint i = 0; timings && i < timings->len; i++) {
        const TimeReply *timing = &g_array_index(timings, TimeReply, i);
        AuditCell *cell = &cells[owner_at(rivals, i)];
        if (timing->status == TIMING_FAILED) {
            g_autofree char *note =
                g_strdup_printf("%s: %s", algorithm_at(rivals, i), timing->note);
            cell->failed = TRUE;
            cell->note = g_intern_string(note);
        } else if (timing->status == TIMING_OK && timing->time_us < cell->best_time_us) {
            set_best(cell, algorithm_at(rivals, i), timing);
        }
    }
    return timings != NULL;
}

gboolean audit_row(const Audit *audit, Case row, const GArray *counts, GArray *all_cells,
                   GError **error)
{
    for (guint i = 0; i < counts->len; i++) {
        row.count = g_array_index(counts, gint64, i);
        g_array_append_vals(all_cells, &(AuditCell){.call = row}, 1);
    }
    AuditCell *cells = &g_array_index(all_cells, AuditCell, all_cells->len - counts->len);
    if (!time_today(audit, cells, counts->len, error))
        return FALSE;
    Space space = {.collective = row.collective,
                   .element_bytes = case_types[row.type].size,
                   .counts = counts,
                   .library = audit->job.library,
                   .max_segments = MAX_SEGMENTS,
                   .ppn = library_case_call(pool_setup(audit->deciding), &row).nodes.ppn};
    g_auto(CellCases) rivals = batch_new();
    g_auto(CellCases) kept = batch_new();
    add_rivals(audit, &space, cells, &rivals);
    if (audit->steering && !shortlist(audit, cells, &rivals, &kept, error))
        return FALSE;
    return time_rivals(audit, audit->steering ? &kept : &rivals, cells, error);
}

double cliff_ratio(const Cliff *cliff)
{
    double shorter = MIN(cliff->time_before_us, cliff->time_us);
    return shorter > 0 ? MAX(cliff->time_before_us, cliff->time_us) / shorter : 1;
}

/* Adds both sides of each change. A redirect that follows from the parity of the ranks would change
 * the algorithm at every step, so only the last few changes count. */
static void add_changes(const Audit *audit, int from_ranks, guint owner, Case call,
                        CellCases *batch)
{
    enum { MAX_CHANGES = 8 };
    call.algorithm = resolve(audit, &call, NULL);
    for (int changes = 0; call.ranks > from_ranks && changes < MAX_CHANGES;) {
        Case sides[2] = {call, call};
        call.ranks--;
        call.algorithm = resolve(audit, &call, NULL);
        sides[0] = call;
        if (sides[0].algorithm && sides[1].algorithm && sides[0].algorithm != sides[1].algorithm) {
            g_array_append_vals(batch->cases, sides, 2);
            g_array_append_vals(batch->owners, (guint[]){owner, owner}, 2);
            changes++;
        }
    }
}

gboolean audit_cliffs(const Audit *audit, int from_ranks, AuditCell *cells, guint n_cells,
                      GError **error)
{
    g_auto(CellCases) batch = batch_new();
    for (guint i = 0; i < n_cells; i++)
        add_changes(audit, from_ranks, i, cells[i].call, &batch);
    g_autoptr(GArray) timings = timing_run(audit->deciding, batch.cases, 0, error);
    for (guint i = 0; timings && i < timings->len; i += 2) {
        const TimeReply *sides = &g_array_index(timings, TimeReply, i);
        Cliff cliff = {g_array_index(batch.cases, Case, i + 1).ranks, algorithm_at(&batch, i),
                       algorithm_at(&batch, i + 1), sides[0].time_us, sides[1].time_us};
        Cliff *steepest = &cells[owner_at(&batch, i)].cliff;
        if (sides[0].status == TIMING_OK && sides[1].status == TIMING_OK &&
            (!steepest->ranks || cliff_ratio(&cliff) > cliff_ratio(steepest)))
            *steepest = cliff;
    }
    return timings != NULL;
}
