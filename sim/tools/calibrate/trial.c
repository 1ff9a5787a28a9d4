#include "sim/tools/calibrate/trial.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "models/support/error.h"
#include "sim/sweep/timing.h"

GArray *trial_run(const Setup *setup, const GArray *cases, const PoolOptions *workers,
                  GError **error)
{
    g_autoptr(Pool) pool = pool_new(setup, workers, error);
    g_autoptr(GArray) timings = pool ? timing_run(pool, cases, 0, error) : NULL;
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; timings && i < timings->len; i++) {
        const TimeReply *timing = &g_array_index(timings, TimeReply, i);
        const Case *call = &g_array_index(cases, Case, i);
        if (timing->status != TIMING_OK) {
            fail_simulation(error, "%s %s on %d ranks: %s", coll_collectives[call->collective].name,
                            call->algorithm, call->ranks, timing->note);
            return NULL;
        }
        g_array_append_vals(times, &(double){timing->time_us * 1e-6}, 1);
    }
    return timings ? g_steal_pointer(&times) : NULL;
}

/* Loading the hosts that no case uses would take longer than the cases. */
static char *trimmed_xml(Platform platform, int ranks_per_node, const GArray *cases)
{
    int ranks = 2;
    for (guint i = 0; i < cases->len; i++)
        ranks = MAX(ranks, g_array_index(cases, Case, i).ranks);
    platform.topology = topology_trim(&platform.topology, (ranks - 1) / ranks_per_node + 1);
    return platform_to_xml(&platform, NULL);
}

GArray *trial_times(const Platform *platform, int ranks_per_node, Placement placement,
                    const GArray *cases, const PoolOptions *workers, GError **error)
{
    g_autofree char *xml = trimmed_xml(*platform, ranks_per_node, cases);
    g_autoptr(Setup) setup = setup_new(ENGINE_SMPI);
    setup->ppn = ranks_per_node;
    setup->placement = placement;
    /* A file without a name leaves nothing behind, however collsim ends. */
    int file = memfd_create("platform", MFD_CLOEXEC);
    GArray *times = NULL;
    setup->platform = g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
    if (file < 0 || dprintf(file, "%s", xml) < 0)
        fail_simulation(error, "cannot hold a trial platform: %s", g_strerror(errno));
    else
        times = trial_run(setup, cases, workers, error);
    if (file >= 0)
        close(file);
    return times;
}
