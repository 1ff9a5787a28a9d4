/* What SimGrid has built from a platform file: its hosts, links and some routes. */
#include <math.h>
#include <simgrid/host.h>

#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/route.h"

enum { MAX_ROUTES = 8192 };

gboolean machine_hosts_job(G_GNUC_UNUSED const Setup *setup, G_GNUC_UNUSED gconstpointer request,
                           gpointer reply, G_GNUC_UNUSED GError **error)
{
    HostsReply *summary = reply;
    summary->hosts = (int)sg_host_count();
    summary->first_host = machine_host(0)->name;
    summary->last_host = machine_host(summary->hosts - 1)->name;
    summary->min_host_cores = G_MAXINT;
    for (int node = 0; node < summary->hosts; node++) {
        int cores = sg_host_core_count(machine_simgrid_host(node));
        summary->cores += cores;
        summary->min_host_cores = MIN(summary->min_host_cores, cores);
        summary->max_host_cores = MAX(summary->max_host_cores, cores);
    }
    return TRUE;
}

static Route describe_route(size_t node)
{
    sg_host_t from = machine_simgrid_host(0), to = machine_simgrid_host((int)node);
    return (Route){machine_host((int)node)->name, (int)route_links(from, to)->len,
                   round(sg_host_get_route_latency(from, to) * 1e12) / 1e6,
                   fmax(sg_host_get_route_bandwidth(from, to), 0)};
}

/* From the first host, to every other one or to an even sample of them. */
gboolean machine_routes_job(G_GNUC_UNUSED const Setup *setup, G_GNUC_UNUSED gconstpointer request,
                            gpointer reply, G_GNUC_UNUSED GError **error)
{
    size_t hosts = sg_host_count(), stride = (hosts / MAX_ROUTES) | 1, nearest = 1, farthest = 1;
    double least = INFINITY, most = -1;
    for (size_t node = 1; node < hosts; node += stride) {
        double latency =
            sg_host_get_route_latency(machine_simgrid_host(0), machine_simgrid_host((int)node));
        nearest = latency < least ? node : nearest;
        farthest = latency > most ? node : farthest;
        least = fmin(least, latency);
        most = fmax(most, latency);
    }
    Route *routes = ((RoutesReply *)reply)->routes;
    routes[ROUTE_OWN] = describe_route(0);
    if (hosts > 1) {
        routes[ROUTE_NEAREST] = describe_route(nearest);
        routes[ROUTE_FARTHEST] = describe_route(farthest);
    }
    return TRUE;
}
