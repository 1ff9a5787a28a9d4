#include "sim/findings/findings.h"

#include "sim/findings/trial.h"
#include "sim/support/exhaustion.h"

const char *const finding_names[N_FINDINGS] = {
    [FAULT_CRASH] = "crash",
    [FAULT_BAD_ARGUMENT] = "bad-argument",
    [FAULT_TRUNCATION] = "truncation",
    [FAULT_TYPE_MISMATCH] = "type-mismatch",
    [FAULT_OUT_OF_BOUNDS] = "out-of-bounds",
    [FAULT_OVERLAP] = "overlap",
    [FAULT_BUFFER_RACE] = "buffer-race",
    [FAULT_INPUT_MODIFIED] = "input-modified",
    [FAULT_UNINITIALIZED] = "uninitialized",
    [FAULT_DEADLOCK] = "deadlock",
    [FAULT_LEAK] = "leak",
    [FAULT_EARLY_EXIT] = "early-exit",
    [FAULT_WRONG_RESULT] = "wrong-result",
    [FAULT_RANK_MISMATCH] = "rank-mismatch",
    [WARNING_WIDE_RECEIVE] = "wide-receive",
    [WARNING_GAPS_WRITTEN] = "gaps-written",
    [WARNING_UNWRITTEN_SENT] = "unwritten-sent",
    [WARNING_NOT_LOGARITHMIC] = "not-logarithmic",
    [WARNING_UNSET_STATUS] = "unset-status",
    [WARNING_LARGE_TAG] = "large-tag",
    [WARNING_INT_COUNT] = "int-count",
    [FINDING_UNDECIDED] = "undecided",
    [FINDING_OUT_OF_MEMORY] = "out-of-memory",
};

void findings_clear(Findings *findings)
{
    codec_clear(&check_job.reply, findings);
    *findings = (Findings){0};
}

gboolean findings_mark(Findings *findings, FindingKind kind)
{
    findings->current |= 1U << kind;
    return findings->first[kind].message == NULL;
}

void findings_describe(Findings *findings, FindingKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(findings->first[kind].message);
    findings->first[kind] = (Finding){g_utf8_make_valid(text, -1), .trial = findings->ran};
}

gboolean findings_trial_failed(const Findings *findings)
{
    return (findings->current & ALL_FAULTS) != 0;
}

TrialRecord findings_record(const Findings *findings, guint trial)
{
    const GArray *records = findings->records;
    return records && trial < records->len ? g_array_index(records, TrialRecord, trial)
                                           : (TrialRecord){0};
}

void findings_set_record(Findings *findings, guint trial, TrialRecord record)
{
    findings->failed -= (findings_record(findings, trial).kinds & ALL_FAULTS) != 0;
    findings->failed += (record.kinds & ALL_FAULTS) != 0;
    if (!findings->records)
        findings->records = g_array_new(FALSE, TRUE, sizeof(TrialRecord));
    g_array_set_size(findings->records, MAX(findings->records->len, trial + 1));
    g_array_index(findings->records, TrialRecord, trial) = record;
}

gboolean findings_end_trial(Findings *findings, gboolean declined)
{
    /* What follows when some ranks give up and others go on. */
    const unsigned of_giving_up =
        1U << FAULT_CRASH | 1U << FAULT_DEADLOCK | 1U << FAULT_LEAK | 1U << FAULT_WRONG_RESULT;
    gboolean failed = findings_trial_failed(findings);
    TrialRecord record = {findings->current, TRIAL_JUDGED, .halted = findings->halted};
    record.refused = findings->refuses && failed && !(record.kinds & ALL_FAULTS & ~of_giving_up);
    if (!failed && findings->current >> FINDING_UNDECIDED)
        record.outcome = TRIAL_UNDECIDED;
    else if (!failed && findings->over_budget)
        record.outcome = TRIAL_OVER_BUDGET;
    else if (!failed && declined)
        record.outcome = TRIAL_DECLINED;
    findings_set_record(findings, findings->ran++, record);
    findings->current = 0;
    findings->refuses = findings->over_budget = FALSE;
    return !findings_stopped(findings);
}

gboolean findings_stopped(const Findings *findings)
{
    return findings->halted || findings->first[FINDING_OUT_OF_MEMORY].message;
}

static void merge(Findings *findings, const Findings *part, guint offset, const guint *indices)
{
    findings->ran += part->ran;
    findings->halted |= part->halted;
    for (guint i = 0; part->records && i < part->records->len; i++)
        if (findings_record(part, i).outcome != TRIAL_NOT_RUN)
            findings_set_record(findings, indices ? indices[i] : offset + i,
                                findings_record(part, i));
    for (int kind = 0; kind < N_FINDINGS; kind++) {
        const Finding *found = &part->first[kind];
        Finding *first = &findings->first[kind];
        if (!found->message)
            continue;
        guint trial = indices ? indices[found->trial] : offset + found->trial;
        if (!first->message || trial < first->trial) {
            g_free(first->message);
            *first = (Finding){g_strdup(found->message), trial, found->engine};
        }
    }
}

void findings_merge(Findings *findings, const Findings *later, guint offset)
{
    merge(findings, later, offset, NULL);
}

void findings_merge_at(Findings *findings, const Findings *part, const guint *indices)
{
    merge(findings, part, 0, indices);
}

void findings_accept_death(Findings *findings)
{
    const char *how = findings->head.died;
    if (!how)
        return;
    FINDINGS_ADD(findings, exhaustion_is_described(how) ? FINDING_OUT_OF_MEMORY : FAULT_CRASH, "%s",
                 how);
    findings->halted = TRUE;
    findings_end_trial(findings, FALSE);
}
