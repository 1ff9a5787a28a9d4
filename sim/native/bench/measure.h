/* One measurement. Every rank of `comm` takes part, and rank 0 of it learns the outcome. */
#pragma once

#include "sim/native/bench/clock.h"
#include "sim/native/bench/plan.h"
#include "sim/native/bench/traffic.h"

typedef enum { BENCH_OK, BENCH_NOT_APPLICABLE, BENCH_WRONG, BENCH_NO_MEMORY } BenchStatus;

/* Plain bytes, so that it can be sent. */
typedef struct {
    BenchStatus status;
    BenchTimes times;
    gboolean has_traffic;
    BenchTraffic traffic;
    char note[COLL_MESSAGE_SIZE];
} BenchOutcome;

typedef struct {
    MPI_Comm comm;
    int sharers; /* ranks of the job on this rank's node */
    int repetitions;
} BenchTeam;

BenchOutcome bench_collective(const BenchTeam *team, const Case *call);
BenchOutcome bench_probe(const BenchTeam *team, const BenchItem *measurement);
