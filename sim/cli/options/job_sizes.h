/* The sizes of job that `run` and `compare` sweep: each of --ppn with each of --ranks or --nodes.
 */
#pragma once

#include "sim/case/setup.h"
#include "sim/cli/common/sweep_options.h"

typedef struct {
    GArray *ppns, *counts; /* of gint64 */
    gboolean counts_nodes;
} JobSizes;

/* `nodes` and `ppn` are the options' text, or NULL. */
gboolean job_sizes_read(JobSizes *sizes, const SweepOptions *sweep, const char *nodes,
                        const char *ppn, GError **error);
void job_sizes_clear(JobSizes *sizes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobSizes, job_sizes_clear)

int job_sizes_largest_ppn(const JobSizes *sizes);

/* The rank counts at one ppn, as gint64. */
GArray *job_sizes_ranks(const JobSizes *sizes, const Setup *setup, Mapping mapping, GError **error);
