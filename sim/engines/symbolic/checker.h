/* What all parts of the symbolic engine know about the run in progress. */
#pragma once

#include "sim/engines/invocation/expectation.h"
#include "sim/engines/runtime/runtime.h"
#include "sim/engines/symbolic/region.h"
#include "sim/findings/findings.h"

/* One byte of a rank's result. */
typedef struct {
    int rank;
    BufferRole role;
    gint64 offset;
} Spot;

typedef struct {
    const Case *call;
    const Invocation *invocation;
    MPI_Datatype type;
    MPI_Op op;
    Findings *findings;
    /* Set when a run is repeated to explain a wrong result: the byte that was wrong. */
    const Spot *watched;
    const char *last_writer; /* of that byte */
} World;

extern World world;

/* "rank 3's MPI_Send at ring.c:20" and the like are built from these. They live in the region. */
const char *world_here(void);
const char *world_site(const void *address);

/* Adds a finding that names the running rank. */
#define WORLD_FIND(kind, format, ...)                                                              \
    FINDINGS_ADD(world.findings, kind, "rank %d " format, runtime_rank(), __VA_ARGS__)

/* The same for one after which the run cannot go on. */
#define WORLD_STOP(kind, format, ...)                                                              \
    (WORLD_FIND(kind, format, __VA_ARGS__), runtime_stop(RUN_STOPPED, "was stopped"))
