#include "sim/decision/library_case.h"

const char *library_case_resolve(const LibraryJob *job, const Case *call, const char *asked)
{
    LibraryCall seen = {coll_collectives[call->collective].name, call->ranks, call->count,
                        case_types[call->type].size, call->op != CASE_OP_NONCOMMUTATIVE};
    g_autofree char *runs = library_resolve(job, &seen, asked);
    return runs ? case_canonical_algorithm(call->collective, runs, NULL) : NULL;
}
