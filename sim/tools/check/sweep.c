#include "sim/tools/check/sweep.h"

#include "sim/support/interrupt.h"
#include "sim/tools/check/batches.h"
#include "sim/tools/check/shrink.h"

/* The sweep goes in waves of rising rank counts. A failure is the same at any larger size, so it
 * is followed only as far as other kinds of fault are cheap to find. */
enum { MOST_RANK_COUNTS_PER_WAVE = 32, MOST_RANKS_AFTER_FAILURE = 64 };

static int ranks_at(const Plan *plan, guint index)
{
    return (int)g_array_index(plan->ranks, gint64, index);
}

static guint end_of_wave(const Plan *plan, guint start)
{
    guint end = start + 1;
    while (end < plan->ranks->len && end - start < MOST_RANK_COUNTS_PER_WAVE &&
           ranks_at(plan, end) < 2 * ranks_at(plan, start))
        end++;
    return end;
}

static gboolean is_settled(const Verdict *verdict, int ranks)
{
    return verdict->first[FAULT_CRASH].message || verdict->first[FINDING_UNDECIDED].message ||
           verdict->first[FINDING_OUT_OF_MEMORY].message ||
           (verdict->failed > 0 && ranks >= MOST_RANKS_AFTER_FAILURE);
}

static gboolean run_wave(Pool *pool, const Plan *plan, GArray *verdicts, guint start, guint end,
                         GError **error)
{
    g_autoptr(GArray) lists = g_array_new(FALSE, FALSE, sizeof(TrialList));
    g_array_set_clear_func(lists, (GDestroyNotify)trial_list_clear);
    for (guint v = 0; v < verdicts->len; v++) {
        Verdict *verdict = &g_array_index(verdicts, Verdict, v);
        TrialList list = trial_list_new();
        for (guint i = start; i < end && !is_settled(verdict, ranks_at(plan, start)); i++)
            verdict->not_applicable +=
                plan_trials(plan, &verdict->subject, ranks_at(plan, i), list.trials);
        g_array_append_val(lists, list);
    }
    g_autofree char *activity = g_strdup_printf("checking up to %d ranks", ranks_at(plan, end - 1));
    if (!batches_run(pool, (TrialList *)lists->data, lists->len, activity, error))
        return FALSE;
    for (guint v = 0; v < verdicts->len; v++) {
        const TrialList *list = &g_array_index(lists, TrialList, v);
        verdict_add(&g_array_index(verdicts, Verdict, v), pool_setup(pool), list->trials,
                    &list->findings);
    }
    return TRUE;
}

/* Refuses at the start what would be too large at the end. */
static gboolean check_largest(const Pool *pool, const Plan *plan, const Subject *subject,
                              GError **error)
{
    g_auto(TrialList) list = trial_list_new();
    int ranks = ranks_at(plan, plan->ranks->len - 1);
    plan_trials(plan, subject, ranks, list.trials);
    for (guint i = 0; i < list.trials->len; i++)
        if (!batches_check_size(pool, &g_array_index(list.trials, Case, i), error))
            return FALSE;
    return list.trials->len == 0 ||
           pool_check_ranks(pool, ranks, (Mapping){.ppn = MAX(plan->ppn, 1)}, error);
}

gboolean check_sweep(Pool *pool, const Plan *plan, GArray *verdicts, GError **error)
{
    for (guint v = 0; v < verdicts->len; v++)
        if (!check_largest(pool, plan, &g_array_index(verdicts, Verdict, v).subject, error))
            return FALSE;
    for (guint start = 0; start < plan->ranks->len && !interrupt_is_pending();
         start = end_of_wave(plan, start))
        if (!run_wave(pool, plan, verdicts, start, end_of_wave(plan, start), error))
            return FALSE;

    for (guint v = 0; v < verdicts->len; v++) {
        Verdict *verdict = &g_array_index(verdicts, Verdict, v);
        for (FindingKind kind = 0; kind < N_FAULTS; kind++)
            if (verdict->first[kind].message &&
                !shrink(pool, plan, kind, &verdict->first[kind], &verdict->smallest[kind], error))
                return FALSE;
    }
    for (guint v = 0; v < verdicts->len; v++)
        g_array_index(verdicts, Verdict, v).interrupted = interrupt_is_pending();
    return TRUE;
}
