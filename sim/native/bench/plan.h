/* From collsim-bench's command line to the list of things to measure. */
#pragma once

#include "sim/case/case.h"
#include "sim/cli/common/sweep_options.h"

/* What is measured besides collectives. */
typedef enum { PROBE_PINGPONG, PROBE_EXCHANGE, PROBE_COPY, PROBE_REDUCE_LOCAL, PROBE_NONE } Probe;

extern const char *const probe_names[PROBE_NONE];

#define BENCH_LIBRARY_DEFAULT "default"

/* Of `call`, a probe uses only the count and the type. */
typedef struct {
    Probe probe;
    Case call;
} BenchItem;

typedef struct {
    GStrv subjects;
    SweepOptions sweep;
    char *algorithms;
    int root;
    int repetitions; /* 0: as many as fit the time */
    gboolean in_place;
} BenchOptions;

/* Needs no MPI, so that --help does not. */
gboolean bench_options_parse(BenchOptions *options, char **argv, GError **error);
void bench_options_clear(BenchOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BenchOptions, bench_options_clear)

/* Of BenchItem, for a job of `job_ranks`. */
GArray *bench_plan(const BenchOptions *options, int job_ranks, GError **error);
