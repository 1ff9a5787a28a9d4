/* A call timed as a benchmark would time it: in a loop with a barrier, and by its statistic. */
#pragma once

#include "sim/engines/invocation/invocation.h"

typedef struct Benchmark Benchmark;

/* For a case whose method is not METHOD_NONE. Borrows `invocation`. */
Benchmark *benchmark_new(const Setup *setup, const Invocation *invocation, GError **error);
void benchmark_free(Benchmark *benchmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Benchmark, benchmark_free)

/* In place of invocation_run(). */
int benchmark_run(Benchmark *benchmark, int rank, void *const buffers[N_BUFFERS],
                  MPI_Datatype type);

/* In seconds, once every rank has run: what the benchmark prints, and the mean over the ranks. */
double benchmark_reported(const Benchmark *benchmark);
double benchmark_mean(const Benchmark *benchmark);

/* The running rank's clock, in seconds. Each engine defines it. */
double benchmark_clock(void);
