/* All that a sweep learnt about one algorithm. */
#pragma once

#include "sim/tools/check/batches.h"
#include "sim/tools/check/plan.h"

typedef struct {
    Case trial;
    guint32 kinds; /* a bit for each FindingKind */
} JudgedTrial;

/* What the judged trials had in them. Sets have a bit for each value. */
typedef struct {
    int least_ranks, most_ranks;
    guint n_ranks;
    gint64 least_count, most_count;
    unsigned types, ops, in_place, blocks, placements;
    unsigned circumstances[N_CIRCUMSTANCES];
    int least_root, most_root, most_ppn;
    GHashTable *algorithms; /* interned names with their parameters */
} Coverage;

/* How much of an algorithm a trial can show. */
typedef enum { DEPTH_NONE, DEPTH_ONE_RANK, DEPTH_NO_DATA, DEPTH_FULL } Depth;

typedef struct {
    Subject subject;
    gint64 cases; /* run and judged */
    gint64 failed, declined, not_applicable, undecided, left_out, over_budget;
    gint64 judged_by[N_ENGINES];
    GArray *judged; /* of JudgedTrial */
    int halts;      /* trials that never ended, or took their process with them */
    Depth deepest_judged, deepest_declined;
    gboolean interrupted;
    Coverage coverage;
    Counterexample unsupported;        /* see support.h */
    Counterexample first[N_FINDINGS];  /* in the order of the sweep */
    Counterexample smallest[N_FAULTS]; /* absent if an interrupt came first */
} Verdict;

/* A sweep ends after so many halts. */
enum { VERDICT_MOST_HALTS = 3 };

typedef enum {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_UNDECIDED,
    VERDICT_INCOMPLETE,
    VERDICT_KNOWN /* see known.h */
} VerdictStatus;

extern const char *const verdict_status_names[];

Depth verdict_depth(const Case *call);

Verdict verdict_new(Subject subject);
void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

/* Takes in what was found on a list, whose trials come by rising rank count. */
void verdict_add(Verdict *verdict, const Setup *setup, const TrialList *list);

/* With `strict`, warnings fail. */
VerdictStatus verdict_status(const Verdict *verdict, gboolean strict);

/* Whether it would be undecided if it had no fault. */
gboolean verdict_has_gaps(const Verdict *verdict);

/* "ranks 1 to 33; counts 0 to 1025; ..." */
char *verdict_describe_coverage(const Verdict *verdict);
