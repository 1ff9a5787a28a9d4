#include "sim/tools/check/sweep.h"

#include "sim/support/interrupt.h"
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
    return verdict->halts >= VERDICT_MOST_HALTS || verdict->first[FINDING_OUT_OF_MEMORY].message ||
           (verdict->failed + verdict->undecided > 0 && ranks >= MOST_RANKS_AFTER_FAILURE);
}

/* The trials that a halt kept from running, but for those of the same size as its own. */
static void add_remaining(TrialPart *rest)
{
    const Case *halted = NULL;
    for (guint i = 0; i < rest->whole->trials->len; i++) {
        const Case *trial = &g_array_index(rest->whole->trials, Case, i);
        TrialRecord record = findings_record(&rest->whole->findings, i);
        if (record.halted)
            halted = trial;
        else if (record.outcome == TRIAL_NOT_RUN &&
                 !(halted && halted->ranks == trial->ranks && halted->count == trial->count))
            trial_part_add(rest, i);
    }
}

static gboolean run_wave(Support *support, const Plan *plan, Verdict *verdict, guint start,
                         guint end, GError **error)
{
    g_auto(TrialList) list = trial_list_new();
    list.is_sample = !plan->counts;
    for (guint i = start; i < end; i++)
        verdict->not_applicable +=
            plan_trials(plan, &verdict->subject, ranks_at(plan, i), list.trials);
    g_autofree char *activity = g_strdup_printf("checking %s on up to %d ranks",
                                                verdict->subject.name, ranks_at(plan, end - 1));
    for (gboolean again = TRUE; again;) {
        g_auto(TrialPart) rest = trial_part_new(&list);
        add_remaining(&rest);
        if (!support_run(support, &rest.list, activity, error))
            return FALSE;
        trial_part_return(&rest);
        again = rest.list.findings.halted && !list.findings.first[FINDING_OUT_OF_MEMORY].message &&
                ++verdict->halts < VERDICT_MOST_HALTS && !interrupt_is_pending();
    }
    verdict_add(verdict, pool_setup(support->judges->first), &list);
    return TRUE;
}

static gboolean run_waves(Support *support, const Plan *plan, Verdict *verdict, GError **error)
{
    for (guint start = 0; start < plan->ranks->len && !interrupt_is_pending() &&
                          !is_settled(verdict, ranks_at(plan, start));
         start = end_of_wave(plan, start))
        if (!run_wave(support, plan, verdict, start, end_of_wave(plan, start), error))
            return FALSE;
    return TRUE;
}

/* A function may take only a type that the sweep does not try, such as float. */
static gboolean run_on_own_type(Support *support, Plan *plan, Verdict *verdict, GError **error)
{
    const Subject subject = verdict->subject;
    Case trial = {subject.collective, subject.name, .loaded = subject.loaded};
    if (plan->type != PLAN_ANY || verdict->deepest_declined <= verdict->deepest_judged ||
        interrupt_is_pending())
        return TRUE;
    int type;
    if (!support_find_type(support, &trial, &type, error))
        return FALSE;
    if (type < 0)
        return TRUE;
    plan->type = type;
    gint64 declined = verdict->declined;
    verdict_clear(verdict);
    *verdict = verdict_new(subject);
    verdict->declined = declined;
    return run_waves(support, plan, verdict, error);
}

gboolean check_fits(const Judges *judges, const Plan *plan, const Subject *subject,
                    Forecast *forecast, GError **error)
{
    g_auto(TrialList) list = trial_list_new();
    int ranks = ranks_at(plan, plan->ranks->len - 1);
    plan_trials(plan, subject, ranks, list.trials);
    double rank_counts = 0; /* each as a share of the largest */
    for (guint i = 0; i < plan->ranks->len; i++)
        rank_counts += (double)ranks_at(plan, i) / ranks;
    for (guint i = 0; i < list.trials->len; i++) {
        const Case *trial = &g_array_index(list.trials, Case, i);
        g_autoptr(CollChoice) choice =
            trial->loaded ? NULL : case_parse_algorithm(trial->collective, trial->algorithm, NULL);
        Workload workload = workload_estimate(pool_setup(judges->first)->engine, trial, choice);
        workload.seconds *= rank_counts;
        if (!batches_check_size(judges->first, trial, error) ||
            !forecast_add(forecast, trial, workload, error))
            return FALSE;
    }
    return list.trials->len == 0 ||
           pool_check_ranks(judges->first, ranks, (Mapping){.ppn = MAX(plan->ppn, 1)}, error);
}

gboolean check_sweep(Judges *judges, const Plan *plan, Verdict *verdict, GError **error)
{
    g_auto(Support) support = support_new(judges);
    Plan own = *plan;
    if (!run_waves(&support, &own, verdict, error) ||
        !run_on_own_type(&support, &own, verdict, error))
        return FALSE;
    for (FindingKind kind = 0; kind < N_FAULTS; kind++) {
        const Counterexample *first = &verdict->first[kind];
        own.dense = plan->dense && first->engine == ENGINE_SYMBOLIC;
        if (first->message && !shrink(&support, &own, kind, first, &verdict->smallest[kind], error))
            return FALSE;
    }
    verdict->unsupported = support.example;
    support.example.message = NULL;
    verdict->interrupted = interrupt_is_pending();
    return TRUE;
}
