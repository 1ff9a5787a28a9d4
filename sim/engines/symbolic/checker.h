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

typedef struct {
    const Case *call;
    const Invocation *invocation;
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

/* Adds a finding that names the running rank. */
#define CHECKER_FIND(kind, format, ...)                                                            \
    FINDINGS_ADD(checker.findings, kind, "rank %d " format, runtime_rank(), __VA_ARGS__)

/* The same for one after which the run cannot go on. */
#define CHECKER_STOP(kind, format, ...)                                                            \
    (CHECKER_FIND(kind, format, __VA_ARGS__), runtime_stop(RUN_STOPPED, "was stopped"))
