/* What all parts of the symbolic engine know about the run in progress. */
#pragma once

#include "sim/case/expectation.h"
#include "sim/engines/invocation/invocation.h"
#include "sim/engines/runtime/runtime.h"
#include "sim/engines/symbolic/region.h"
#include "sim/findings/findings.h"

/* One byte of a rank's result. */
typedef struct {
    int rank;
    BufferRole role;
    gint64 offset;
} ResultByte;

/* The trial's call, or the one that comes before it. */
typedef struct {
    const Invocation *invocation;
    CallHandles handles;
    gint64 first_position; /* of its data, which sets that apart from the other call's */
} CheckedCall;

#define EARLIER_POSITIONS ((gint64)1 << 50)

typedef struct {
    const Case *call;
    const Invocation *invocation;
    CheckedCall last, earlier; /* `earlier.invocation` may be NULL */
    gint64 budget;             /* see budget.h */
    const RunOutcome *outcome; /* so far */
    MPI_Datatype type;
    MPI_Op op;
    Findings *findings;
    /* Set when a run is repeated to explain a wrong result: the byte that was wrong. */
    const ResultByte *watched;
    const char *last_writer; /* of that byte */
} Checker;

extern Checker checker;

/* "rank 3's MPI_Send at ring.c:20" and the like are built from these. They live in the region. */
const char *checker_here(void);
const char *checker_site(const void *address);

/* Whether data at this position is that of the earlier of two calls. */
static inline gboolean checker_is_earlier(gint64 position)
{
    return checker.earlier.invocation && position >= EARLIER_POSITIONS;
}

/* Adds a finding that names the running rank. */
#define CHECKER_FIND(kind, format, ...)                                                            \
    FINDINGS_ADD(checker.findings, kind, "rank %d " format, runtime_rank(), __VA_ARGS__)

/* Does not return if this finding would say nothing about the code; see budget.h. */
void checker_excuse(FindingKind kind);

/* CHECKER_FIND for a finding after which the run cannot go on. */
#define CHECKER_STOP(kind, format, ...)                                                            \
    (checker_excuse(kind), CHECKER_FIND(kind, format, __VA_ARGS__),                                \
     runtime_stop(RUN_STOPPED, "was stopped"))
