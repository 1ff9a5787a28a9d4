#include "sim/tools/calibrate/trial.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "models/support/error.h"
#include "sim/sweep/timing.h"

/* A scattered job lies on twice its hosts, or on a few hundred, much as on the whole machine. */
enum { LEAST_HOSTS_TO_SCATTER = 256 };

static GArray *run(const Setup *setup, const GArray *cases, const PoolOptions *workers,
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

GArray *trial_times(const Platform *platform, const GArray *cases, const PoolOptions *workers,
                    GError **error)
{
    if (cases->len == 0)
        return g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(Setup) setup = setup_new(ENGINE_FLOW);
    int nodes = 1;
    for (guint i = 0; i < cases->len; i++) {
        const Case *call = &g_array_index(cases, Case, i);
        nodes = MAX(nodes, (MAX(call->ranks, 2) - 1) / call->mapping.ppn + 1);
        setup->shares_nodes |= call->mapping.ppn > 1;
    }
    /* Loading the hosts that no case uses would take longer than the cases. */
    Platform trimmed = *platform;
    trimmed.topology = topology_trim(
        &platform->topology, platform->scattered ? MAX(2 * nodes, LEAST_HOSTS_TO_SCATTER) : nodes);
    g_autofree char *xml = platform_to_xml(&trimmed, NULL);
    /* A file without a name leaves nothing behind, however collsim ends. */
    int file = memfd_create("platform", MFD_CLOEXEC);
    GArray *times = NULL;
    setup->platform = g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
    if (file < 0 || dprintf(file, "%s", xml) < 0)
        fail_simulation(error, "cannot hold a trial platform: %s", g_strerror(errno));
    else
        times = run(setup, cases, workers, error);
    if (file >= 0)
        close(file);
    return times;
}
