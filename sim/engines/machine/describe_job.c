/* What SimGrid has built from a platform file: its hosts, links and some routes. */
#include <math.h>
#include <simgrid/host.h>

#include "sim/engines/machine/machine.h"
#include "sim/worker/serve.h"

enum { MAX_ROUTES = 8192 };

static void describe_hosts(JsonObject *reply, size_t hosts)
{
    gint64 cores = 0, least = G_MAXINT, most = 0;
    for (size_t node = 0; node < hosts; node++) {
        int count = sg_host_core_count(machine_simgrid_host((int)node));
        cores += count;
        least = MIN(least, count);
        most = MAX(most, count);
    }
    json_object_set_int_member(reply, "hosts", (gint64)hosts);
    json_object_set_string_member(reply, "first_host", machine_host(0)->name);
    json_object_set_string_member(reply, "last_host", machine_host((int)hosts - 1)->name);
    json_object_set_int_member(reply, "cores", cores);
    json_object_set_int_member(reply, "min_host_cores", least);
    json_object_set_int_member(reply, "max_host_cores", most);
}

static JsonObject *describe_route(size_t node)
{
    xbt_dynar_t links = xbt_dynar_new(sizeof(sg_link_t), NULL);
    sg_host_get_route(machine_simgrid_host(0), machine_simgrid_host((int)node), links);
    JsonObject *route = json_object_new();
    json_object_set_string_member(route, "to", machine_host((int)node)->name);
    json_object_set_int_member(route, "links", (gint64)xbt_dynar_length(links));
    json_object_set_double_member(
        route, "latency_us",
        round(sg_host_get_route_latency(machine_simgrid_host(0), machine_simgrid_host((int)node)) *
              1e12) /
            1e6);
    json_object_set_double_member(
        route, "bytes_per_second",
        fmax(sg_host_get_route_bandwidth(machine_simgrid_host(0), machine_simgrid_host((int)node)),
             0));
    xbt_dynar_free(&links);
    return route;
}

/* From the first host, to every other one or to an even sample of them. */
static JsonObject *describe_routes(G_GNUC_UNUSED const Setup *setup,
                                   G_GNUC_UNUSED JsonObject *request, G_GNUC_UNUSED GError **error)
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
    JsonObject *routes = json_object_new();
    json_object_set_object_member(routes, "own", describe_route(0));
    if (hosts > 1) {
        json_object_set_object_member(routes, "nearest", describe_route(nearest));
        json_object_set_object_member(routes, "farthest", describe_route(farthest));
    }
    return routes;
}

JsonObject *describe_job(const Setup *setup, JsonObject *request, GError **error)
{
    /* SimGrid aborts on a missing route, and the rest is still worth telling. */
    JsonObject *routes = worker_isolate(describe_routes, setup, request, error);
    if (!routes)
        return NULL;
    JsonObject *reply = json_object_new();
    describe_hosts(reply, sg_host_count());
    json_object_set_object_member(reply, "routes", routes);
    return reply;
}
