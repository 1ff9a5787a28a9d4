/* The collectives under their names in C. */
#include <limits.h>
#include <stdlib.h>

#include "algorithms/patterns/arithmetic.h"
#include "sim/native/preload/call.h"
#include "sim/native/preload/notice.h"

#define PASSED(argument) argument,
#define KEPT(argument) .argument = (argument),
#define SERVED(ID, Name, name, SIGNATURE)                                                          \
    int MPI_##Name(SIGNATURE(COLL_PARAMETER) MPI_Comm comm)                                        \
    {                                                                                              \
        if (!preload_job.active)                                                                   \
            return PMPI_##Name(SIGNATURE(PASSED) comm);                                            \
        PreloadCall call = {COLL_##ID, .given = {SIGNATURE(KEPT).comm = comm}};                    \
        int code;                                                                                  \
        if (!preload_serve(&call, &code))                                                          \
            code = PMPI_##Name(SIGNATURE(PASSED) comm);                                            \
        return preload_finish(&call, code);                                                        \
    }
#include "sim/native/preload/served.def"

/* The large-count form on one rank matches the usual form on another, so it is served alike. */
#if MPI_VERSION >= 4

typedef struct {
    const MPI_Count *sendcounts, *counts;
    const MPI_Aint *senddispls, *displs;
} LargeLists;

static int clip(PreloadCall *call, int64_t value)
{
    call->clipped |= value > INT_MAX || value < INT_MIN;
    return (int)coll_max(INT_MIN, coll_min(value, INT_MAX));
}

/* Gives the call those lists that MPI does not ignore, as ints in the block that it returns. */
static int *narrow(PreloadCall *call, const LargeLists *large)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    const PreloadTeam *team = info->has_counts ? preload_team_of(call->given.comm) : NULL;
    if (!team || (info->rooted && team->rank != call->given.root))
        return NULL;
    size_t n = (size_t)team->ranks;
    int *lists = preload_need(calloc(4 * n, sizeof(int)));
    bool sends = call->given.sendbuf != MPI_IN_PLACE && large->sendcounts && large->senddispls;
    for (size_t rank = 0; rank < n; rank++) {
        lists[rank] = sends ? clip(call, large->sendcounts[rank]) : 0;
        lists[n + rank] = lists[rank] ? clip(call, large->senddispls[rank]) : 0;
        lists[2 * n + rank] = large->counts ? clip(call, large->counts[rank]) : 0;
        lists[3 * n + rank] =
            large->displs && lists[2 * n + rank] ? clip(call, large->displs[rank]) : 0;
    }
    call->given.sendcounts = lists;
    call->given.senddispls = lists + n;
    call->given.counts = lists + 2 * n;
    call->given.displs = lists + 3 * n;
    return lists;
}

#undef COLL_PARAMETER_sendcount
#undef COLL_PARAMETER_sendcounts
#undef COLL_PARAMETER_senddispls
#undef COLL_PARAMETER_count
#undef COLL_PARAMETER_counts
#undef COLL_PARAMETER_displs
#define COLL_PARAMETER_sendcount MPI_Count sendcount
#define COLL_PARAMETER_sendcounts const MPI_Count sendcounts[]
#define COLL_PARAMETER_senddispls const MPI_Aint senddispls[]
#define COLL_PARAMETER_count MPI_Count count
#define COLL_PARAMETER_counts const MPI_Count counts[]
#define COLL_PARAMETER_displs const MPI_Aint displs[]

#define PLACE_OF_sendcounts large
#define PLACE_OF_senddispls large
#define PLACE_OF_counts large
#define PLACE_OF_displs large
#define PLACE_OF_sendbuf call.given
#define PLACE_OF_sendcount call.given
#define PLACE_OF_sendtype call.given
#define PLACE_OF_recvbuf call.given
#define PLACE_OF_count call.given
#define PLACE_OF_type call.given
#define PLACE_OF_op call.given
#define PLACE_OF_root call.given
#define PLACED(argument) PLACE_OF_##argument.argument = argument;

#define WITHOUT_BARRIER
#define SERVED(ID, Name, name, SIGNATURE)                                                          \
    int MPI_##Name##_c(SIGNATURE(COLL_PARAMETER) MPI_Comm comm)                                    \
    {                                                                                              \
        if (!preload_job.active)                                                                   \
            return PMPI_##Name##_c(SIGNATURE(PASSED) comm);                                        \
        PreloadCall call = {COLL_##ID, .given = {.comm = comm}};                                   \
        LargeLists large = {0};                                                                    \
        SIGNATURE(PLACED)                                                                          \
        int code, *lists = narrow(&call, &large);                                                  \
        if (!preload_serve(&call, &code))                                                          \
            code = PMPI_##Name##_c(SIGNATURE(PASSED) comm);                                        \
        preload_finish(&call, code);                                                               \
        free(lists);                                                                               \
        return code;                                                                               \
    }
#include "sim/native/preload/served.def" // NOLINT(readability-duplicate-include)

#endif
