#include "sim/engines/machine/link_loads.h"

#include <math.h>
#include <simgrid/link.h>

#include "sim/engines/machine/route.h"
#include "sim/worker/jobs.h"

enum { BUSIEST_LINKS = 5 };

typedef struct {
    sg_link_t link;
    gint64 bytes;
} LinkLoad;

struct LinkLoads {
    GHashTable *of_link; /* sg_link_t to LinkLoad */
};

LinkLoads *link_loads_new(void)
{
    LinkLoads loads = {g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return g_memdup2(&loads, sizeof loads);
}

double link_loads_add(LinkLoads *loads, sg_host_t from, sg_host_t to, gint64 bytes)
{
    const GPtrArray *route = route_links(from, to);
    double bandwidth = INFINITY;
    for (guint hop = 0; hop < route->len; hop++) {
        sg_link_t link = route->pdata[hop];
        bandwidth = fmin(bandwidth, sg_link_get_bandwidth(link));
        /* Messages do not compete on a fat pipe. */
        if (!sg_link_is_shared(link) || bytes == 0)
            continue;
        if (!g_hash_table_contains(loads->of_link, link))
            g_hash_table_insert(loads->of_link, link,
                                g_memdup2(&(LinkLoad){link, 0}, sizeof(LinkLoad)));
        ((LinkLoad *)g_hash_table_lookup(loads->of_link, link))->bytes += bytes;
    }
    return bandwidth;
}

static double busy_seconds(const LinkLoad *load)
{
    return (double)load->bytes / sg_link_get_bandwidth(load->link);
}

static GArray *list_uses(const LinkLoads *loads, double seconds)
{
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(LinkUse));
    g_autoptr(GList) all = g_hash_table_get_values(loads->of_link);
    for (const GList *each = all; each; each = each->next) {
        const LinkLoad *load = each->data;
        LinkUse use = {sg_link_get_name(load->link), load->bytes, busy_seconds(load) / seconds};
        g_array_append_val(uses, use);
    }
    return uses;
}

static int compare_uses(gconstpointer a, gconstpointer b)
{
    const LinkUse *first = a, *second = b;
    if (first->utilization != second->utilization)
        return first->utilization < second->utilization ? 1 : -1;
    return strverscmp(first->name, second->name);
}

GArray *link_uses_keep_busiest(GArray *uses)
{
    g_array_sort(uses, compare_uses);
    g_array_set_size(uses, MIN(uses->len, BUSIEST_LINKS));
    for (guint i = 0; i < uses->len; i++) {
        LinkUse *use = &g_array_index(uses, LinkUse, i);
        use->name = g_intern_string(use->name);
        use->utilization = round(1e4 * use->utilization) / 1e4;
    }
    return uses;
}

GArray *link_loads_busiest(const LinkLoads *loads, double seconds)
{
    return link_uses_keep_busiest(list_uses(loads, seconds));
}
