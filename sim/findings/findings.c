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
    findings->first[kind] = (Finding){g_utf8_make_valid(text, -1), findings->ran};
}

gboolean findings_trial_failed(const Findings *findings)
{
    return (findings->current & ((1U << N_FAULTS) - 1)) != 0;
}

static void set_outcome(Findings *findings, guint trial, TrialOutcome outcome)
{
    if (!findings->outcomes)
        findings->outcomes = g_array_new(FALSE, TRUE, sizeof(guint8));
    g_array_set_size(findings->outcomes, MAX(findings->outcomes->len, trial + 1));
    g_array_index(findings->outcomes, guint8, trial) = outcome;
}

TrialOutcome findings_outcome(const Findings *findings, guint trial)
{
    const GArray *outcomes = findings->outcomes;
    return outcomes && trial < outcomes->len ? g_array_index(outcomes, guint8, trial)
                                             : TRIAL_NOT_JUDGED;
}

gboolean findings_end_trial(Findings *findings, gboolean declined)
{
    gboolean failed = findings_trial_failed(findings);
    if (failed || findings->current >> FINDING_UNDECIDED == 0)
        set_outcome(findings, findings->ran, declined && !failed ? TRIAL_DECLINED : TRIAL_JUDGED);
    findings->ran++;
    findings->failed += failed;
    findings->current = 0;
    return !findings_stopped(findings);
}

gboolean findings_stopped(const Findings *findings)
{
    return findings->first[FAULT_CRASH].message || findings->first[FINDING_UNDECIDED].message ||
           findings->first[FINDING_OUT_OF_MEMORY].message;
}

void findings_merge(Findings *findings, const Findings *later, guint offset)
{
    findings->ran += later->ran;
    for (guint i = 0; later->outcomes && i < later->outcomes->len; i++)
        set_outcome(findings, offset + i, findings_outcome(later, i));
    findings->failed += later->failed;
    for (int kind = 0; kind < N_FINDINGS; kind++)
        if (!findings->first[kind].message && later->first[kind].message)
            findings->first[kind] =
                (Finding){g_strdup(later->first[kind].message), offset + later->first[kind].trial};
}

void findings_accept_death(Findings *findings)
{
    const char *how = findings->head.died;
    if (!how)
        return;
    FINDINGS_ADD(findings, exhaustion_is_described(how) ? FINDING_OUT_OF_MEMORY : FAULT_CRASH, "%s",
                 how);
    findings_end_trial(findings, FALSE);
}
