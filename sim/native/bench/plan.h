/* From collsim-bench's command line to the list of things to measure. */
#pragma once

#include "sim/case/case.h"
#include "sim/cli/common/sweep_options.h"
#include "sim/decision/forced.h"
#include "sim/native/bench/pairing.h"

/* What is measured besides collectives: on pairs of ranks, and from PROBE_COPY on single cores. */
typedef enum {
    PROBE_PINGPONG,
    PROBE_EXCHANGE,
    PROBE_STREAM,
    PROBE_COPY,
    PROBE_REDUCE_LOCAL,
    PROBE_NONE
} Probe;

extern const char *const probe_names[PROBE_NONE];

#define BENCH_LIBRARY_DEFAULT "default"

/* Of `call`, a probe uses only the ranks, the count and the type. */
typedef struct {
    Probe probe;
    Case call;
    PairLevel level;
    int window; /* messages that a rank has under way */
    Forced forced;
    const char *obstacle; /* why this job cannot measure it, or NULL */
} BenchItem;

typedef struct {
    GStrv subjects;
    SweepOptions sweep;
    char *algorithms;
    char *plan; /* a file, in place of the subjects */
    int root;
    int pairs, cores; /* at once; 0 if not given */
    int repetitions;  /* 0: as many as fit the time */
    gboolean in_place;
} BenchOptions;

/* Needs no MPI, so that --help does not. */
gboolean bench_options_parse(BenchOptions *options, char **argv, GError **error);
void bench_options_clear(BenchOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BenchOptions, bench_options_clear)

/* Gives `call` the root and the form that the options ask for. */
gboolean bench_complete_case(Case *call, const BenchOptions *options, GError **error);

/* Of BenchItem, for a job of `job_ranks`. */
GArray *bench_plan(const BenchOptions *options, int job_ranks, const BenchPairing *pairing,
                   GError **error);
