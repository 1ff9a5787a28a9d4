#include "sim/cli/options/job_sizes.h"

#include "models/support/error.h"

static GArray *read_list(const char *option, const char *text, GError **error)
{
    return sweep_parse_list(option, text, LIST_EVERY, 1, CASE_MAX_RANKS, error);
}

gboolean job_sizes_read(JobSizes *sizes, const SweepOptions *sweep, const char *nodes,
                        const char *ppn, GError **error)
{
    if (nodes && sweep->ranks)
        return fail_input(error, "give --ranks or --nodes, not both");
    if (!nodes && !sweep->ranks)
        return fail_input(error, "--ranks is missing, or --nodes in its place");
    sizes->counts_nodes = nodes != NULL;
    sizes->counts = read_list(nodes ? "--nodes" : "--ranks", nodes ? nodes : sweep->ranks, error);
    sizes->ppns = sizes->counts ? read_list("--ppn", ppn ? ppn : "1", error) : NULL;
    return sizes->ppns && sweep_check_size((gint64)sizes->counts->len * sizes->ppns->len, error);
}

void job_sizes_clear(JobSizes *sizes)
{
    g_clear_pointer(&sizes->ppns, g_array_unref);
    g_clear_pointer(&sizes->counts, g_array_unref);
}

gboolean job_sizes_fit_machine(const JobSizes *sizes, MachineOptions *machine, GError **error)
{
    for (guint i = 0; i < sizes->ppns->len; i++)
        machine->fullest_ppn =
            MAX(machine->fullest_ppn, (int)g_array_index(sizes->ppns, gint64, i));
    return !machine->hostfile || sizes->ppns->len == 1 ||
           fail_input(error, "--hostfile fixes the slots of each host, so it takes one --ppn");
}

/* Ranks take a hostfile's slots in an order of its own, which must fill its first hosts first. */
static gboolean count_slots(const Setup *setup, Mapping mapping, int nodes, gint64 *ranks,
                            GError **error)
{
    g_autoptr(CollNodeMap) all = setup_place(setup, (int)g_strv_length(setup->hosts), mapping);
    if (nodes > all->nodes)
        return fail_input(error, "too few hosts: --nodes %d, but the hostfile has %d", nodes,
                          all->nodes);
    *ranks = all->first[nodes];
    for (int rank = 0; rank < *ranks; rank++)
        if (all->node_of[rank] >= nodes)
            return fail_input(error,
                              "--nodes %d: ranks would go to later hosts of the hostfile before "
                              "these are full; list only the hosts to use",
                              nodes);
    return TRUE;
}

GArray *job_sizes_ranks(const JobSizes *sizes, const Setup *setup, Mapping mapping, GError **error)
{
    g_autoptr(GArray) all = g_array_copy(sizes->counts);
    for (guint i = 0; sizes->counts_nodes && i < all->len; i++) {
        gint64 *ranks = &g_array_index(all, gint64, i);
        int nodes = (int)*ranks;
        *ranks *= mapping.ppn;
        if (setup->hosts && !count_slots(setup, mapping, nodes, ranks, error))
            return NULL;
        if (*ranks > CASE_MAX_RANKS) {
            fail_input(error,
                       "--nodes %d at --ppn %d is %" G_GINT64_FORMAT
                       " ranks, above the limit of %d",
                       nodes, mapping.ppn, *ranks, CASE_MAX_RANKS);
            return NULL;
        }
    }
    return g_steal_pointer(&all);
}
