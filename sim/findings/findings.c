#include "sim/findings/findings.h"

#include "sim/support/exhaustion.h"

const char *const finding_names[N_FINDINGS] = {
    [FAULT_CRASH] = "crash",
    [FAULT_BAD_ARGUMENT] = "bad-argument",
    [FAULT_TRUNCATION] = "truncation",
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
    for (int kind = 0; kind < N_FINDINGS; kind++)
        g_free(findings->first[kind].message);
    if (findings->outcomes)
        g_string_free(findings->outcomes, TRUE);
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
        findings->outcomes = g_string_new(NULL);
    while (findings->outcomes->len <= trial)
        g_string_append_c(findings->outcomes, TRIAL_NOT_JUDGED);
    findings->outcomes->str[trial] = (char)outcome;
}

TrialOutcome findings_outcome(const Findings *findings, guint trial)
{
    const GString *outcomes = findings->outcomes;
    return outcomes && trial < outcomes->len ? outcomes->str[trial] : TRIAL_NOT_JUDGED;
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

JsonObject *findings_to_json(const Findings *findings)
{
    JsonObject *reply = json_object_new();
    json_object_set_int_member(reply, "ran", findings->ran);
    json_object_set_string_member(reply, "outcomes",
                                  findings->outcomes ? findings->outcomes->str : "");
    json_object_set_int_member(reply, "failed", findings->failed);
    for (int kind = 0; kind < N_FINDINGS; kind++) {
        if (!findings->first[kind].message)
            continue;
        JsonObject *finding = json_object_new();
        json_object_set_string_member(finding, "message", findings->first[kind].message);
        json_object_set_int_member(finding, "trial", findings->first[kind].trial);
        json_object_set_object_member(reply, finding_names[kind], finding);
    }
    return reply;
}

static Findings findings_of_death(const char *how)
{
    Findings findings = {0};
    FINDINGS_ADD(&findings, exhaustion_is_described(how) ? FINDING_OUT_OF_MEMORY : FAULT_CRASH,
                 "%s", how);
    findings_end_trial(&findings, FALSE);
    return findings;
}

Findings findings_from_json(JsonObject *reply)
{
    if (json_object_has_member(reply, "died"))
        return findings_of_death(json_object_get_string_member(reply, "died"));
    Findings findings = {.ran = json_object_get_int_member(reply, "ran"),
                         .outcomes = g_string_new(json_object_get_string_member(reply, "outcomes")),
                         .failed = json_object_get_int_member(reply, "failed")};
    for (int kind = 0; kind < N_FINDINGS; kind++) {
        if (!json_object_has_member(reply, finding_names[kind]))
            continue;
        JsonObject *finding = json_object_get_object_member(reply, finding_names[kind]);
        findings.first[kind] =
            (Finding){g_strdup(json_object_get_string_member(finding, "message")),
                      json_object_get_int_member(finding, "trial")};
    }
    return findings;
}
