#include "sim/engines/smpi/pmpi/overheads.h"

#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/smpi/resources/s4u.h"

static const char *const keys[N_OVERHEADS] = {
    [OVERHEAD_SEND] = "smpi/os", [OVERHEAD_ISEND] = "smpi/ois", [OVERHEAD_RECEIVE] = "smpi/or"};

static double overhead(OverheadKind kind, sg_host_t host, gint64 bytes)
{
    const char *hosts_own = sg_host_get_property_value(host, keys[kind]);
    g_autofree char *complete =
        hosts_own ? factors_complete(keys[kind], hosts_own, TRUE, NULL) : NULL;
    if (complete)
        return factors_overhead(complete, bytes);
    /* Remembered, as the settings are text. */
    static GHashTable *known[N_OVERHEADS];
    if (!known[kind])
        known[kind] = g_hash_table_new(NULL, NULL);
    double *seconds = g_hash_table_lookup(known[kind], GSIZE_TO_POINTER(bytes));
    if (!seconds) {
        seconds = g_new(double, 1);
        *seconds = factors_overhead(machine_setting(keys[kind]), bytes);
        g_hash_table_insert(known[kind], GSIZE_TO_POINTER(bytes), seconds);
    }
    return *seconds;
}

void overheads_replace_smpis(void)
{
    s4u_set_overheads(overhead);
}
