#include "sim/engines/machine/route.h"

#include <simgrid/version.h>
#include <stdlib.h>

const GPtrArray *route_links(sg_host_t from, sg_host_t to)
{
    static GPtrArray *links;
    links = links ? links : g_ptr_array_new();
    g_ptr_array_set_size(links, 0);
#if SIMGRID_VERSION_MAJOR >= 4
    int count = 0;
    const_sg_link_t *found = sg_host_get_route_links(from, to, &count);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(links, (gpointer)found[i]);
    free(found);
#else
    static xbt_dynar_t found;
    found = found ? found : xbt_dynar_new(sizeof(sg_link_t), NULL);
    xbt_dynar_reset(found);
    sg_host_get_route(from, to, found);
    for (unsigned long i = 0; i < xbt_dynar_length(found); i++)
        g_ptr_array_add(links, *(sg_link_t *)xbt_dynar_get_ptr(found, i));
#endif
    return links;
}
