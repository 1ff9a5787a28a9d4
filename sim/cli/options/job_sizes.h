/* The sizes of job that a command sweeps: each of --ppn with each of --ranks or --nodes. */
#pragma once

#include "sim/cli/common/sweep_options.h"
#include "sim/cli/options/machine_options.h"

typedef struct {
    GArray *ppns, *counts; /* of gint64 */
    gboolean counts_nodes;
} JobSizes;

/* `nodes` and `ppn` are the options' text, or NULL. */
gboolean job_sizes_read(JobSizes *sizes, const SweepOptions *sweep, const char *nodes,
                        const char *ppn, GError **error);
void job_sizes_clear(JobSizes *sizes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobSizes, job_sizes_clear)

/* Makes the setups of `machine` ready for the fullest nodes. */
gboolean job_sizes_fit_machine(const JobSizes *sizes, MachineOptions *machine, GError **error);

/* The rank counts at one ppn, as gint64. */
GArray *job_sizes_ranks(const JobSizes *sizes, const Setup *setup, Mapping mapping, GError **error);
