#include "sim/engines/flow/link_table.h"

#include "sim/engines/flow/degradation.h"
#include "sim/engines/machine/effects.h"

static GPtrArray *links;

const GPtrArray *link_table_all(void)
{
    return links = links ? links : g_ptr_array_new();
}

FlowLink *link_table_add(char *name, double bytes_per_second)
{
    FlowLink *link = g_new0(FlowLink, 1);
    link->name = name;
    link->capacity = bytes_per_second / TICKS_PER_SECOND;
    g_ptr_array_add((GPtrArray *)link_table_all(), link);
    return link;
}

double link_table_bandwidth(sg_link_t link, gboolean between_hosts)
{
    double ports = between_hosts ? node_get(&effects_enabled()->node, NODE_PORTS, 1) : 1;
    return sg_link_get_bandwidth(link) * ports / degradation_of(link);
}

FlowLink *link_table_find(sg_link_t link, gboolean between_hosts)
{
    FlowLink *known = sg_link_get_data(link);
    if (known || !sg_link_is_shared(link))
        return known;
    known =
        link_table_add(g_strdup(sg_link_get_name(link)), link_table_bandwidth(link, between_hosts));
    known->degraded = degradation_of(link) > 1;
    sg_link_set_data(link, known);
    return known;
}

void link_table_reset(void)
{
    for (guint i = 0; i < link_table_all()->len; i++)
        link_reset(links->pdata[i]);
}
