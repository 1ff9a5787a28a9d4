#include "sim/tools/check/support.h"

#include "sim/case/circumstances.h"
#include "sim/support/interrupt.h"
#include "sim/tools/check/plan.h"

enum { PROBE_COUNT = 4, MOST_PROBE_RANKS = 4 };

typedef struct {
    Case probe;
    gboolean takes, gives_up; /* in any of the plain calls */
    gboolean is_unsupported;
} Answer;

Support support_new(Judges *judges)
{
    return (Support){judges, .answers = g_array_new(FALSE, FALSE, sizeof(Answer))};
}

void support_clear(Support *support)
{
    g_array_unref(support->answers);
    g_free(support->example.message);
}

/* The plainest call with the trial's types and operation, and in place if that is. */
static Case probe_for(const Case *trial)
{
    return (Case){.collective = trial->collective,
                  .algorithm = trial->algorithm,
                  .loaded = trial->loaded,
                  .count = PROBE_COUNT,
                  .type = trial->type,
                  .op = trial->op,
                  .in_place = trial->in_place,
                  .circumstances[CIRCUMSTANCE_LAYOUTS] = trial->circumstances[CIRCUMSTANCE_LAYOUTS],
                  .mapping = {1, PLACEMENT_BLOCK}};
}

static Answer *find_answer(const Support *support, const Case *probe)
{
    for (guint i = 0; i < support->answers->len; i++)
        if (trial_equal(&g_array_index(support->answers, Answer, i).probe, probe))
            return &g_array_index(support->answers, Answer, i);
    return NULL;
}

static gboolean run_probes(const Support *support, Case probe, TrialList *list, GError **error)
{
    /* To give up over an ignored argument is a fault. */
    if (probe.in_place && coll_collectives[probe.collective].has_send_type)
        probe.circumstances[CIRCUMSTANCE_IGNORED] = IGNORED_REPEATED;
    for (probe.ranks = 2; probe.ranks <= MOST_PROBE_RANKS; probe.ranks *= 2)
        if (plan_applies(&probe) &&
            pool_check_ranks(support->judges->first, probe.ranks, probe.mapping, NULL))
            g_array_append_val(list->trials, probe);
    return judges_run(support->judges, list, NULL, error);
}

/* The answer is valid until the next question. `example` may be NULL. */
static Answer *ask(Support *support, Case probe, Counterexample *example, GError **error)
{
    Answer answer = {.probe = probe}, *known = find_answer(support, &probe);
    if (known)
        return known;
    g_auto(TrialList) list = trial_list_new();
    if (!run_probes(support, probe, &list, error))
        return NULL;
    for (guint i = 0; i < list.trials->len; i++) {
        TrialRecord record = findings_record(&list.findings, i);
        answer.gives_up |= record.refused || record.outcome == TRIAL_DECLINED;
        answer.takes |= !record.refused &&
                        (record.outcome == TRIAL_JUDGED || record.outcome == TRIAL_UNDECIDED);
    }
    if (example && list.findings.failed > 0) {
        *example = trial_list_example(
            &list, list.findings.first[FAULT_CRASH].message ? FAULT_CRASH : FAULT_WRONG_RESULT);
        example->trial.circumstances[CIRCUMSTANCE_IGNORED] = IGNORED_PLAIN;
    }
    g_array_append_val(support->answers, answer);
    return find_answer(support, &probe);
}

gboolean support_find_type(Support *support, const Case *trial, int *type, GError **error)
{
    const CollCollectiveInfo *info = &coll_collectives[trial->collective];
    *type = -1;
    for (CaseOp op = 0; info->has_data && op < (info->reduces ? CASE_N_OPS : 1); op++) {
        for (int each = CASE_N_TYPES * (1 + info->has_in_place) - 1; each >= 0; each--) {
            Case plain = {trial->collective, trial->algorithm,
                          trial->loaded,     .type = each % CASE_N_TYPES,
                          .op = op,          .in_place = each / CASE_N_TYPES};
            const Answer *answer = ask(support, probe_for(&plain), NULL, error);
            if (!answer || answer->takes) {
                *type = plain.type;
                return answer != NULL;
            }
        }
    }
    return TRUE;
}

static gboolean is_unsupported(const Support *support, const Case *trial)
{
    Case probe = probe_for(trial);
    const Answer *answer = find_answer(support, &probe);
    return answer && answer->is_unsupported;
}

/* After the function gave up on `trial`. */
static gboolean look_into(Support *support, const Case *trial, GError **error)
{
    Case probe = probe_for(trial);
    gboolean is_new = !find_answer(support, &probe);
    Counterexample example = {0};
    const Answer *answer = ask(support, probe, &example, error);
    g_autofree char *message = g_steal_pointer(&example.message);
    if (!answer || answer->takes || !answer->gives_up)
        return answer != NULL;
    int other_type;
    if (!support_find_type(support, trial, &other_type, error))
        return FALSE;
    find_answer(support, &probe)->is_unsupported = other_type >= 0;
    if (other_type >= 0 && is_new && message && !support->example.message) {
        support->example = example;
        support->example.message = g_steal_pointer(&message);
    }
    return TRUE;
}

static gboolean run_supported(const Support *support, TrialList *list, const char *activity,
                              GError **error)
{
    g_auto(TrialPart) part = trial_part_new(list);
    findings_clear(&list->findings);
    for (guint i = 0; i < list->trials->len; i++)
        if (is_unsupported(support, &g_array_index(list->trials, Case, i)))
            findings_set_record(&list->findings, i, (TrialRecord){.outcome = TRIAL_DECLINED});
        else
            trial_part_add(&part, i);
    if (!judges_run(support->judges, &part.list, activity, error))
        return FALSE;
    trial_part_return(&part);
    return TRUE;
}

/* Only the first finding of each kind is kept, so a list in which that was no fault runs again. */
gboolean support_run(Support *support, TrialList *list, const char *activity, GError **error)
{
    for (gboolean again = TRUE; again;) {
        if (!run_supported(support, list, activity, error))
            return FALSE;
        again = FALSE;
        for (guint i = 0; i < list->trials->len && !interrupt_is_pending(); i++) {
            const Case *trial = &g_array_index(list->trials, Case, i);
            if (!findings_record(&list->findings, i).refused || !trial->loaded ||
                !coll_collectives[trial->collective].has_data)
                continue;
            if (!look_into(support, trial, error))
                return FALSE;
            again |= is_unsupported(support, trial);
        }
    }
    return TRUE;
}
