#include "sim/engines/flow/degradation.h"

#include <simgrid/host.h>
#include <simgrid/link.h>
#include <string.h>

#include "models/support/error.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/machine.h"

static GHashTable *degraded; /* a host or a link to its Degradation; NULL if there are none */
static GPtrArray *links;

/* SimGrid makes two links of a full-duplex one, and its name means both. */
static gboolean is_named(const_sg_link_t link, const char *name)
{
    const char *own = sg_link_get_name(link);
    return g_str_has_prefix(own, name) &&
           g_strv_contains((const char *[]){"", "_UP", "_DOWN", NULL}, own + strlen(name));
}

static gboolean find(Degradation *degradation, GError **error)
{
    sg_host_t host = sg_host_by_name(degradation->name);
    if (host) {
        g_hash_table_insert(degraded, host, degradation);
        return TRUE;
    }
    g_autofree sg_link_t *all = sg_link_list();
    gboolean found = FALSE;
    for (size_t i = 0, count = sg_link_count(); i < count; i++) {
        found |= is_named(all[i], degradation->name);
        if (is_named(all[i], degradation->name) &&
            g_hash_table_insert(degraded, all[i], degradation))
            g_ptr_array_add(links, all[i]);
    }
    return found || fail_input(error,
                               "cannot degrade '%s': the platform has no such host or link. Its "
                               "first host is %s, and --explain names a run's busiest links",
                               degradation->name, machine_host(0)->name);
}

gboolean degradation_prepare(GError **error)
{
    GArray *wanted = effects_conditions()->degradations;
    links = g_ptr_array_new();
    degraded = wanted ? g_hash_table_new(NULL, NULL) : NULL;
    for (guint i = 0; wanted && i < wanted->len; i++)
        if (!find(&g_array_index(wanted, Degradation, i), error))
            return FALSE;
    return TRUE;
}

double degradation_of(const void *host_or_link)
{
    const Degradation *found = degraded ? g_hash_table_lookup(degraded, host_or_link) : NULL;
    return found ? found->slowdown : 1;
}

const GPtrArray *degradation_links(void)
{
    return links;
}
