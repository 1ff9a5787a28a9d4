#include "sim/decision/library_case.h"

#include "sim/case/blocks.h"
#include "sim/support/names.h"

const Library *library_case_find(const char *typed, GError **error)
{
    const Library *library = library_find(typed);
    int found = library ? -1 : names_find("library", typed, library_names, error);
    return found < 0 ? library : library_find(library_names[found]);
}

gboolean library_case_has_choice(const Library *library, CollCollective collective)
{
    g_auto(GStrv) offered =
        library ? library_candidates(library, coll_collectives[collective].name) : NULL;
    return !library || *offered;
}

static LibraryNodes nodes_of_hostfile(const Setup *setup, const Case *call)
{
    g_autoptr(CollNodeMap) map = setup_place(setup, call->ranks, call->mapping);
    LibraryNodes nodes = {.nodes = map->nodes};
    for (int node = 0; node < map->nodes; node++)
        nodes.ppn = MAX(nodes.ppn, map->first[node + 1] - map->first[node]);
    nodes.unequal = (gint64)nodes.nodes * nodes.ppn != call->ranks;
    for (int rank = 0; rank < call->ranks; rank++)
        nodes.interleaved |= map->members[rank] != rank;
    return nodes;
}

LibraryCall library_case_call(const Setup *setup, const Case *call)
{
    LibraryCall seen = {coll_collectives[call->collective].name, call->ranks, call->count,
                        case_types[call->type].size,
                        .commutative = call->op != CASE_OP_NONCOMMUTATIVE};
    seen.in_place = call->in_place && call->collective == COLL_ALLTOALLV;
    if (blocks_decisive_bytes(call) != case_bytes(call)) {
        seen.count = blocks_decisive_bytes(call);
        seen.element_bytes = 1;
    }
    if (setup && setup->hosts && (guint)call->ranks <= g_strv_length(setup->hosts))
        seen.nodes = nodes_of_hostfile(setup, call);
    else if (call->mapping.ppn > 0)
        seen.nodes = library_nodes(call->ranks, call->mapping.ppn,
                                   call->mapping.placement == PLACEMENT_CYCLIC);
    return seen;
}

const char *library_case_resolve_on(const Setup *setup, const LibraryJob *job, const Case *call,
                                    const char *asked)
{
    LibraryCall seen = library_case_call(setup, call);
    g_autofree char *runs = library_resolve(job, &seen, asked);
    return runs ? case_canonical_algorithm(call->collective, runs, NULL) : NULL;
}

const char *library_case_resolve(const LibraryJob *job, const Case *call, const char *asked)
{
    return library_case_resolve_on(NULL, job, call, asked);
}
