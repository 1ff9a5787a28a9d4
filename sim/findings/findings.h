/* What a batch of trials found. Engines fill it in, and it travels to the parent as the reply. */
#pragma once

#include <stdbool.h>

#include "sim/worker/protocol.h"

/* Causes come before their effects, and reports keep this order. */
typedef enum {
    FAULT_CRASH,
    FAULT_BAD_ARGUMENT,
    FAULT_TRUNCATION,
    FAULT_TYPE_MISMATCH,
    FAULT_OUT_OF_BOUNDS,
    FAULT_OVERLAP,
    FAULT_BUFFER_RACE,
    FAULT_INPUT_MODIFIED,
    FAULT_UNINITIALIZED,
    FAULT_DEADLOCK,
    FAULT_LEAK,
    FAULT_EARLY_EXIT,
    FAULT_WRONG_RESULT,
    FAULT_RANK_MISMATCH,
    N_FAULTS,
    WARNING_WIDE_RECEIVE = N_FAULTS,
    WARNING_GAPS_WRITTEN,
    WARNING_UNWRITTEN_SENT,
    WARNING_NOT_LOGARITHMIC,
    WARNING_UNSET_STATUS,
    WARNING_LARGE_TAG,
    WARNING_INT_COUNT,
    FINDING_UNDECIDED, /* the engine cannot judge this code */
    FINDING_OUT_OF_MEMORY,
    N_FINDINGS
} FindingKind;

enum { ALL_FAULTS = (1U << N_FAULTS) - 1 };

extern const char *const finding_names[N_FINDINGS];

#define RETURNED_ERROR_FORMAT                                                                      \
    "rank %d returned error %d; to decline a case, every rank must do so before it communicates"
#define HIDDEN_BY_BUFFERING                                                                        \
    "Only eager buffering hides it: it hangs once a send waits for its receive, as large ones do"

typedef struct {
    char *message; /* NULL if none was found; may hold marks of sim/findings/site.h */
    guint trial;   /* its index in the batch */
    guint8 engine; /* filled in by the parent */
} Finding;

typedef enum {
    TRIAL_NOT_RUN,
    TRIAL_JUDGED,
    TRIAL_DECLINED,
    TRIAL_UNDECIDED,
    TRIAL_OVER_BUDGET,
    TRIAL_LEFT_OUT /* of the sample that goes to real data */
} TrialOutcome;

typedef struct {
    guint32 kinds;  /* a bit for each FindingKind */
    guint8 outcome; /* a TrialOutcome */
    guint8 engine;  /* filled in by the parent */
    bool refused;   /* it failed only because the code gave up: by an error, assertion or exit */
    bool halted;    /* its batch ended with it */
} TrialRecord;

typedef struct {
    ReplyHead head;
    GArray *records;      /* a TrialRecord for each trial, or NULL before the first */
    guint ran, failed;    /* trials; `ran` is also the index of the current one */
    unsigned current;     /* a bit for each kind found in the current trial */
    gboolean refuses;     /* the code has given up in the current trial */
    gboolean over_budget; /* the current trial was given up; see Case.message_budget */
    gboolean halted;      /* by a trial that never ended, or that took its process with it */
    Finding first[N_FINDINGS];
} Findings;

void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

/* Counts `kind` against the current trial. TRUE if it is the batch's first, which needs a text. */
gboolean findings_mark(Findings *findings, FindingKind kind);
void findings_describe(Findings *findings, FindingKind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Both in one. The arguments of the text are evaluated only if it is needed. */
#define FINDINGS_ADD(findings, kind, ...)                                                          \
    (findings_mark(findings, kind) ? findings_describe(findings, kind, __VA_ARGS__) : (void)0)

gboolean findings_trial_failed(const Findings *findings);

/* FALSE if the batch should stop here: it has halted, or memory has run out. */
gboolean findings_end_trial(Findings *findings, gboolean declined);

/* Whether the last trial was one after which a batch stops. */
gboolean findings_stopped(const Findings *findings);

TrialRecord findings_record(const Findings *findings, guint trial);

/* Replaces the record of a trial, and keeps `failed` in step. */
void findings_set_record(Findings *findings, guint trial, TrialRecord record);

/* Adds those of a later batch, whose first trial has the index `offset`. */
void findings_merge(Findings *findings, const Findings *later, guint offset);

/* The same for trials that lie at the rising `indices`. Of each kind it keeps the earliest. */
void findings_merge_at(Findings *findings, const Findings *part, const guint *indices);

/* Makes a reply whose process died into one trial that crashed, or ran out of memory. */
void findings_accept_death(Findings *findings);
