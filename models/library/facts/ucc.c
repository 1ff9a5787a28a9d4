/* The algorithms of UCC's tl/ucp transport. Parameters are variables after UCC_TL_UCP_. */
#include "models/library/facts/ucc.h"

#include "models/library/facts/algorithm.h"

const char *ucc_collective(const char *collective)
{
    if (g_str_equal(collective, "reduce_scatter"))
        return "reduce_scatterv";
    return g_str_equal(collective, "reduce_scatter_block") ? "reduce_scatter" : collective;
}

/* clang-format off */
#define RADIX_BY_SIZE(variable, most) \
    .params = {&(const LibraryParam){"radix", (variable), "4", .min = 2, .max = (most)}}
#define ONE_RADIX(variable, ours) \
    .params = {&(const LibraryParam){"radix", (variable), (ours), 2, 1024, .per_job = TRUE}}
#define NAMED(of, number, text) .collective = (of), .id = (number), .name = (text), .equals = (text)
#define RENAMED(of, number, text, ours) \
    .collective = (of), .id = (number), .name = (text), .equals = (ours)
#define SPLITS(ours) .redirects = {{WHEN_COUNT_BELOW_RADIX, LIBRARY_ACTS_AS ours ":radix=2"}}
/* clang-format on */

static const LibraryAlgorithm algorithms[] = {
    {NAMED("allgather", 0, "knomial"), RADIX_BY_SIZE("ALLGATHER_KN_RADIX", 1024)},
    {NAMED("allgather", 1, "ring")},
    {NAMED("allgather", 2, "neighbor"), .redirects = {{WHEN_ODD_RANKS, "ring"}}},
    {NAMED("allgather", 3, "bruck")},
    {NAMED("allgather", 4, "sparbit")},
    {RENAMED("allgather", 5, "linear", "direct-messaging")},
    {RENAMED("allgather", 6, "batched", NULL)},

    {NAMED("allreduce", 0, "knomial"), RADIX_BY_SIZE("ALLREDUCE_KN_RADIX", 9)},
    {NAMED("allreduce", 1, "sra_knomial"), RADIX_BY_SIZE("ALLREDUCE_SRA_KN_RADIX", 1024),
     SPLITS("sra_knomial")},
    {RENAMED("allreduce", 2, "sliding_window", NULL), .redirects = {{WHEN_ALWAYS, "knomial"}}},
    {NAMED("allreduce", 3, "dbt"), .redirects = {{WHEN_IN_PLACE, "knomial"}}},
    {RENAMED("allreduce", 4, "ring", "two_way_ring"), .akin = "ring",
     .redirects = {{WHEN_COUNT_INDIVISIBLE, "knomial"}}},

    {RENAMED("alltoall", 0, "pairwise", "linear"), .akin = "pairwise",
     .redirects = {{WHEN_LONG_EXCHANGE, LIBRARY_ACTS_AS "linear_sync:max_requests=1"}}},
    {RENAMED("alltoall", 1, "bruck", "modified_bruck")},
    {RENAMED("alltoall", 2, "onesided", NULL), .redirects = {{WHEN_ALWAYS, "pairwise"}}},

    {NAMED("barrier", 0, "knomial"), ONE_RADIX("BARRIER_KN_RADIX", "8")},

    {NAMED("bcast", 0, "knomial"), ONE_RADIX("BCAST_KN_RADIX", "4")},
    {NAMED("bcast", 1, "sag_knomial"), NEEDS_UNIFORM_TYPES,
     RADIX_BY_SIZE("BCAST_SAG_KN_RADIX", 1024), SPLITS("sag_knomial")},
    {NAMED("bcast", 2, "dbt"), NEEDS_UNIFORM_TYPES},

    {NAMED("gather", 0, "knomial"), ONE_RADIX("GATHER_KN_RADIX", "4")},

    {RENAMED("reduce", 0, "knomial", "stepwise"), .akin = "binomial",
     ONE_RADIX("REDUCE_KN_RADIX", "2")},
    {NAMED("reduce", 1, "dbt")},
    {NAMED("reduce", 2, "srg"), RADIX_BY_SIZE("REDUCE_SRG_KN_RADIX", 1024), SPLITS("srg")},

    {RENAMED("reduce_scatter", 0, "ring", "two_way_ring"), .akin = "ring"},

    {RENAMED("reduce_scatter_block", 0, "ring", "two_way_ring")},
    {NAMED("reduce_scatter_block", 1, "knomial"), ONE_RADIX("REDUCE_SCATTER_KN_RADIX", "4"),
     SPLITS("knomial")},
    {0},
};

static const LibraryDefault defaults[] = {
    {"allgather", .all_blocks = TRUE, .bands = {{1, "knomial:radix=auto 4K=neighbor"}}},
    {"allreduce", .bands = {{1, "knomial 4K=sra_knomial:radix=auto"}}},
    {"alltoall", .bands = {{1, "bruck 129=pairwise"}}},
    {"barrier", .bands = {{1, "knomial"}}},
    {"bcast", .bands = {{1, "knomial"}, {3, "knomial 32K=sag_knomial:radix=auto"}}},
    {"gather", .bands = {{1, "knomial"}}},
    {"reduce", .bands = {{1, "knomial:radix=4 32K=srg"}}},
    {"reduce_scatter", .bands = {{1, "ring"}}},
    {"reduce_scatter_block", .bands = {{1, "ring"}}},
    {0},
};

static const char *const keyed_on_all_blocks[] = {"allgather", "alltoall", "reduce_scatter", NULL};
static const char *const without_size[] = {"barrier", "gather", NULL};

const LibraryFacts ucc_facts = {algorithms, defaults, keyed_on_all_blocks, without_size, NULL,
                                NULL,       NULL};

/* The smallest radix that leaves the fewest ranks outside full groups. With several ranks a node it
 * stays within a socket, which is taken to be the node. */
int ucc_automatic_radix(int ranks, int ppn)
{
    int best = ppn > 1 ? 2 : CLAMP(ranks, 2, 3), fewest = G_MAXINT;
    for (int radix = best; radix <= (ppn > 1 ? MIN(ppn, ranks) : ranks) && fewest > 0; radix++) {
        int group = radix;
        while (group <= ranks / radix)
            group *= radix;
        if (ranks % group < fewest) {
            fewest = ranks % group;
            best = radix;
        }
    }
    return best;
}
