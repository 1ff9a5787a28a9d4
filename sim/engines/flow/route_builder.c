#include "sim/engines/flow/route_builder.h"

#include <math.h>
#include <simgrid/host.h>
#include <xbt/config.h>

#include "sim/engines/flow/degradation.h"
#include "sim/engines/flow/link_table.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/route.h"

/* What SimGrid's acknowledgements take of the way back. */
#define CROSS_TRAFFIC_SHARE 0.05

/* Only a peer's coordinates add latency that is on no link. */
static double latency_of(sg_host_t from, sg_host_t to, const Leg *legs, guint count)
{
    if (machine_file()->has_coordinates)
        return sg_host_get_route_latency(from, to);
    double latency = 0;
    for (guint i = 0; i < count; i++)
        latency += sg_link_get_latency(legs[i].link);
    return latency;
}

void way_extend(Way *way, sg_host_t from, sg_host_t to)
{
    runtime_explain_abort("sent to a host to which SimGrid finds no route");
    const GPtrArray *links = route_links(from, to);
    runtime_explain_abort(NULL);

    guint count = links->len;
    way->legs = way->legs ? way->legs : g_array_sized_new(FALSE, FALSE, sizeof(Leg), count);
    for (guint i = 0; i < count; i++) {
        sg_link_t link = links->pdata[i];
        g_array_append_val(way->legs, ((Leg){link, link_table_find(link, from != to), 1}));
    }
    double latency =
        latency_of(from, to, &g_array_index(way->legs, Leg, way->legs->len - count), count);
    if (count == 0 && latency == 0)
        runtime_stop(RUN_BAD_ARGUMENT, "sent from %s to %s, but the platform has no such route",
                     sg_host_get_name(from), sg_host_get_name(to));
    way->latency += latency;
}

static void add_hops(FlowRoute *route, const Way *way, double share, gboolean leaves_host)
{
    for (guint i = 0; way->legs && i < way->legs->len; i++) {
        const Leg *leg = &g_array_index(way->legs, Leg, i);
        if (leg->shared)
            route->hops[route->n_hops++] = (Hop){leg->shared, (float)(share * leg->share), 0};
        else
            route->limit = MIN(route->limit, link_table_bandwidth(leg->link, leaves_host) /
                                                 TICKS_PER_SECOND / share);
    }
}

/* A link may come twice, as when data and acknowledgements share it. */
static void limit_to_links(FlowRoute *route)
{
    for (int i = 0; i < route->n_hops; i++) {
        double share = 0;
        for (int other = 0; other < route->n_hops; other++)
            share += route->hops[other].link == route->hops[i].link ? route->hops[other].share : 0;
        route->limit = MIN(route->limit, route->hops[i].link->capacity / share);
    }
}

/* A flow gets less of a full link the longer its round trip is, and no more than a port, the node's
 * limit or the TCP window lets through. */
static void weigh(FlowRoute *route, const Way *way, gboolean leaves_host)
{
    static double per_link_delay = -1, tcp_window;
    if (per_link_delay < 0) {
        per_link_delay = sg_cfg_get_double("network/weight-S");
        tcp_window = sg_cfg_get_double("network/TCP-gamma");
    }
    double delay = way->latency, port = INFINITY;
    for (guint i = 0; i < way->legs->len; i++) {
        sg_link_t link = g_array_index(way->legs, Leg, i).link;
        if (!link)
            continue;
        delay += per_link_delay / link_table_bandwidth(link, leaves_host) / degradation_of(link);
        port = MIN(port, sg_link_get_bandwidth(link));
    }
    double limit = leaves_host ? node_get(&effects_enabled()->node, NODE_FLOW_LIMIT, port) : port;
    if (tcp_window > 0 && way->latency > 0)
        limit = MIN(limit, tcp_window / (2 * way->latency));
    route->limit = limit / TICKS_PER_SECOND;
    route->weight = way->latency > 0 ? 1 / delay : 1;
}

FlowRoute *route_build(const Way *way, const Way *back, gboolean leaves_host)
{
    guint hops = way->legs->len + (back->legs ? back->legs->len : 0);
    FlowRoute *route = g_malloc0(sizeof *route + hops * sizeof(Hop));
    route->latency = way->latency;
    weigh(route, way, leaves_host);
    add_hops(route, way, 1, leaves_host);
    route->n_forward = route->n_hops;
    add_hops(route, back, CROSS_TRAFFIC_SHARE, leaves_host);
    limit_to_links(route);
    return route;
}
