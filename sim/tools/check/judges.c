#include "sim/tools/check/judges.h"

#include "sim/findings/mix.h"
#include "sim/support/interrupt.h"

/* Real data costs a process for each trial, and time for each byte. Of a sample it takes at each
 * rank count about so many trials, and of the large ones as many as hold so many bytes. */
enum { FEW_RANKS = 4, SOME_RANKS = 8, TRIALS_AT_FEW = 96, TRIALS_AT_SOME = 48, TRIALS_AT_MANY = 8 };
enum { LARGE_BYTES = 1 << 20, BYTES_AT_FEW = 96 << 20, BYTES_AT_MANY = 8 << 20 };

void judges_clear(Judges *judges)
{
    g_clear_pointer(&judges->first, pool_free);
    g_clear_pointer(&judges->second, pool_free);
    g_clear_pointer(&judges->second_failure, g_free);
}

const char *judges_module(const Judges *judges, Engine engine)
{
    const Pool *pool = pool_setup(judges->first)->engine == engine ? judges->first : judges->second;
    return pool ? pool_setup(pool)->module : NULL;
}

static const Case *trial_at(const TrialList *list, guint index)
{
    return &g_array_index(list->trials, Case, index);
}

static gboolean is_undecided(const TrialList *list, guint index)
{
    TrialRecord record = findings_record(&list->findings, index);
    return record.outcome == TRIAL_UNDECIDED && !(record.kinds >> FINDING_OUT_OF_MEMORY & 1);
}

/* Among the trials `start` to `end`, which have one rank count. The first of each count stays. */
static void thin_out(TrialList *list, guint start, guint end)
{
    int ranks = trial_at(list, start)->ranks;
    guint undecided = 0;
    for (guint i = start; i < end; i++)
        undecided += is_undecided(list, i);
    if (undecided == 0)
        return;
    guint wanted = ranks <= FEW_RANKS    ? TRIALS_AT_FEW
                   : ranks <= SOME_RANKS ? TRIALS_AT_SOME
                                         : TRIALS_AT_MANY;
    double spare_bytes = ranks <= FEW_RANKS ? BYTES_AT_FEW : BYTES_AT_MANY;
    for (int wants_first = TRUE; wants_first >= FALSE; wants_first--) {
        gint64 last_count = -1;
        for (guint i = start; i < end; i++) {
            if (!is_undecided(list, i))
                continue;
            const Case *trial = trial_at(list, i);
            gboolean is_first = trial->count != last_count;
            last_count = trial->count;
            if (is_first != wants_first)
                continue;
            double bytes = trial_payload_bytes(trial);
            gboolean is_large = bytes > LARGE_BYTES;
            if (is_large ? bytes <= spare_bytes
                         : is_first || mix_pair(ranks, i - start) % undecided < wanted)
                spare_bytes -= is_large ? bytes : 0;
            else
                findings_set_record(&list->findings, i, (TrialRecord){.outcome = TRIAL_LEFT_OUT});
        }
    }
}

static void thin_out_all(TrialList *list)
{
    for (guint start = 0, end = 0; start < list->trials->len; start = end) {
        while (end < list->trials->len &&
               trial_at(list, end)->ranks == trial_at(list, start)->ranks)
            end++;
        thin_out(list, start, end);
    }
}

static void note_failure(Judges *judges, const GError *error)
{
    g_free(judges->second_failure);
    judges->second_failure = g_strdup(error->message);
}

static void hand_over(Judges *judges, TrialList *list, const char *activity)
{
    g_autoptr(GError) error = NULL;
    if (!judges->second && !judges->second_failure)
        judges->second = judges->start_second(judges->data, &error);
    if (judges->second && list->is_sample)
        thin_out_all(list);
    g_auto(TrialPart) part = trial_part_new(list);
    for (guint i = 0; judges->second && i < list->trials->len; i++)
        if (is_undecided(list, i) &&
            batches_check_size(judges->second, trial_at(list, i), error ? NULL : &error))
            trial_part_add(&part, i);
    if (error)
        note_failure(judges, error);
    g_clear_error(&error);
    if (part.indices->len > 0 && !batches_run(judges->second, &part.list, activity, &error)) {
        note_failure(judges, error);
        return;
    }
    for (guint i = 0; i < part.indices->len; i++)
        findings_set_record(&list->findings, g_array_index(part.indices, guint, i),
                            (TrialRecord){.outcome = TRIAL_NOT_RUN});
    trial_part_return(&part);
}

/* What a library makes of payload in scratch, the symbolic engine takes for unwritten. */
static void doubt_failures(const Judges *judges, TrialList *list)
{
    Finding *first = list->findings.first;
    if (!first[FAULT_WRONG_RESULT].message && !first[FAULT_UNINITIALIZED].message)
        return;
    for (guint i = 0; i < list->trials->len; i++) {
        if (!(findings_record(&list->findings, i).kinds & ALL_FAULTS))
            continue;
        findings_set_record(&list->findings, i, (TrialRecord){.outcome = TRIAL_UNDECIDED});
        if (!first[FINDING_UNDECIDED].message)
            first[FINDING_UNDECIDED] = (Finding){
                g_strdup_printf("the library of %s may work on the payload", judges->library), i,
                ENGINE_SYMBOLIC};
    }
    for (FindingKind kind = 0; kind < FINDING_UNDECIDED; kind++)
        g_clear_pointer(&first[kind].message, g_free);
}

gboolean judges_run(Judges *judges, TrialList *list, const char *activity, GError **error)
{
    if (!batches_run(judges->first, list, activity, error))
        return FALSE;
    if (judges->library)
        doubt_failures(judges, list);
    if (list->findings.first[FINDING_UNDECIDED].message && judges->start_second &&
        !interrupt_is_pending())
        hand_over(judges, list, activity);
    return TRUE;
}
