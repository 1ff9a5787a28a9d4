/* The algorithms of Open MPI's coll/tuned component. Parameters carry the keys of 6.0's JSON rules.
 */
#include "models/library/facts/open_mpi.h"

static const LibraryParam segment = {"segment", "seg_size", "0", .max = G_MAXINT};
/* Only in a reduction must all ranks pass one datatype. */
static const LibraryParam data_segment = {"segment", "seg_size", "0", .max = G_MAXINT,
                                          .cuts_elements = TRUE};
static const LibraryParam chains = {"fanout", "faninout", "4", .min = 1, .max = 32};
static const LibraryParam bruck_radix = {"radix", "faninout", "2", .min = 2, .max = 1024};
static const LibraryParam tree_radix = {"radix", "faninout", "4", .min = 2, .max = 1024};
static const LibraryParam job_radix = {"radix",     OPEN_MPI_RADIX_VARIABLE, "4", .min = 2,
                                       .max = 1024, .per_job = TRUE};

/* collsim uses Open MPI's names. */
#define NAMED(of, number, text) .collective = (of), .id = (number), .name = (text), .equals = (text)
#define TWO_RANKS_ONLY .redirects = {{WHEN_OVER_TWO_RANKS, LIBRARY_CALL_FAILS}}
#define OWN_WAY_IN_PLACE .redirects = {{WHEN_IN_PLACE, LIBRARY_ACTS_AS "basic_inplace"}}

static const LibraryAlgorithm algorithms[] = {
    /* From 256 ranks the default of its broadcast may be split_binary_tree. */
    {NAMED("allgather", 1, "linear"), .uniform_from = 256,
     .inner = {{.collective = "gather"}, {"bcast", .part = PART_ALL_BLOCKS}}},
    {NAMED("allgather", 2, "bruck"), .until = 50},
    {"allgather", "bruck-k-fanout", "bruck", .id = 2, .since = 60, .params = {&bruck_radix}},
    {NAMED("allgather", 3, "recursive_doubling"), .redirects = {{WHEN_NOT_POWER_OF_TWO, "2"}}},
    {NAMED("allgather", 4, "ring")},
    {NAMED("allgather", 5, "neighbor"), .redirects = {{WHEN_ODD_RANKS, "ring"}}},
    {NAMED("allgather", 6, "two_proc"), TWO_RANKS_ONLY},
    {NAMED("allgather", 7, "sparbit"), .since = 50, NEEDS_UNIFORM_TYPES},
    {NAMED("allgather", 8, "direct-messaging"), .since = 60},

    {"allgatherv", "default", "gatherv_bcast", .id = 1,
     .inner = {{.collective = "gatherv"}, {"bcast", .part = PART_ALL_AS_ONE}}},
    {NAMED("allgatherv", 2, "bruck")},
    {NAMED("allgatherv", 3, "ring"), .akin = "pipelined_ring"},
    {NAMED("allgatherv", 4, "neighbor"), .redirects = {{WHEN_ODD_RANKS, "ring"}}},
    {NAMED("allgatherv", 5, "two_proc"), TWO_RANKS_ONLY},
    {NAMED("allgatherv", 6, "sparbit"), .since = 50, NEEDS_UNIFORM_TYPES},

    {NAMED("allreduce", 1, "basic_linear")},
    {NAMED("allreduce", 2, "nonoverlapping"),
     .inner = {{.collective = "reduce"}, {.collective = "bcast"}}},
    {NAMED("allreduce", 3, "recursive_doubling")},
    {NAMED("allreduce", 4, "ring"), .reorders = TRUE,
     .redirects = {{WHEN_COUNT_BELOW_RANKS, "recursive_doubling"}}},
    {NAMED("allreduce", 5, "segmented_ring"), .reorders = TRUE, .params = {&segment},
     .redirects = {{WHEN_BLOCK_BELOW_SEGMENT, "ring"}}},
    {NAMED("allreduce", 6, "rabenseifner"), .until = 50,
     .redirects = {{WHEN_NONCOMMUTATIVE, "basic_linear"},
                   {WHEN_COUNT_BELOW_POWER, "basic_linear"}}},
    {NAMED("allreduce", 6, "rabenseifner"), .since = 60,
     .redirects = {{WHEN_NONCOMMUTATIVE, "basic_linear"}}},
    {NAMED("allreduce", 7, "allgather_reduce"), .since = 60, .reorders = TRUE,
     .inner = {{.collective = "allgather"}}},

    {NAMED("alltoall", 1, "linear")},
    {NAMED("alltoall", 2, "pairwise")},
    {NAMED("alltoall", 3, "modified_bruck"), .until = 41, NEEDS_UNIFORM_TYPES},
    {NAMED("alltoall", 3, "modified_bruck"), .since = 50},
    {NAMED("alltoall", 4, "linear_sync")},
    {NAMED("alltoall", 5, "two_proc"), TWO_RANKS_ONLY},

    {NAMED("alltoallv", 1, "basic_linear"), .akin = "scattered", OWN_WAY_IN_PLACE},
    {NAMED("alltoallv", 2, "pairwise"), OWN_WAY_IN_PLACE},

    {NAMED("barrier", 1, "linear")},
    {NAMED("barrier", 2, "double_ring")},
    {NAMED("barrier", 3, "recursive_doubling")},
    {NAMED("barrier", 4, "bruck")},
    {NAMED("barrier", 5, "two_proc"), TWO_RANKS_ONLY},
    {NAMED("barrier", 6, "tree")},

    {NAMED("bcast", 1, "basic_linear")},
    {NAMED("bcast", 2, "chain"), .params = {&chains, &data_segment}},
    {NAMED("bcast", 3, "pipeline"), .params = {&data_segment}},
    {NAMED("bcast", 4, "split_binary_tree"), NEEDS_UNIFORM_TYPES, .params = {&data_segment},
     .redirects = {{WHEN_HALF_BELOW_SEGMENT, "pipeline"}}},
    {NAMED("bcast", 5, "binary_tree"), .params = {&data_segment}},
    {NAMED("bcast", 6, "binomial"), .params = {&data_segment}},
    {NAMED("bcast", 7, "knomial"), .params = {&job_radix, &data_segment}},
    {NAMED("bcast", 8, "scatter_allgather"), NEEDS_UNIFORM_TYPES,
     .redirects = {{WHEN_COUNT_BELOW_RANKS, "basic_linear"}}},
    {NAMED("bcast", 9, "scatter_allgather_ring"), NEEDS_UNIFORM_TYPES,
     .redirects = {{WHEN_COUNT_BELOW_RANKS, "basic_linear"}}},

    {NAMED("exscan", 1, "linear")},
    {NAMED("exscan", 2, "recursive_doubling")},

    {NAMED("gather", 1, "basic_linear")},
    {NAMED("gather", 2, "binomial")},
    {NAMED("gather", 3, "linear_sync"), .params = {&data_segment}},

    {NAMED("reduce", 1, "linear")},
    {NAMED("reduce", 2, "chain"), .reorders = TRUE, .params = {&chains, &segment}},
    {NAMED("reduce", 3, "pipeline"), .reorders = TRUE, .params = {&segment}},
    {NAMED("reduce", 4, "binary"), .reorders = TRUE, .params = {&segment}},
    {NAMED("reduce", 5, "binomial"), .reorders = TRUE, .params = {&segment}},
    {NAMED("reduce", 6, "in-order_binary"), .params = {&segment}},
    {NAMED("reduce", 7, "rabenseifner"),
     .redirects = {{WHEN_NONCOMMUTATIVE, "linear"}, {WHEN_COUNT_BELOW_POWER, "linear"}}},
    {NAMED("reduce", 8, "knomial"), .since = 60, .reorders = TRUE, .params = {&tree_radix}},

    {NAMED("reduce_scatter", 1, "non-overlapping"), .inner = {{"reduce", .part = PART_ALL_BLOCKS}}},
    {NAMED("reduce_scatter", 2, "recursive_halving"), .reorders = TRUE},
    {NAMED("reduce_scatter", 3, "ring"), .reorders = TRUE},
    {NAMED("reduce_scatter", 4, "butterfly")},

    {NAMED("reduce_scatter_block", 1, "basic_linear"),
     .inner = {{"reduce", .part = PART_ALL_BLOCKS}, {.collective = "scatter"}}},
    {NAMED("reduce_scatter_block", 2, "recursive_doubling"),
     .redirects = {{WHEN_TOTAL_OVER_INT, "basic_linear"}}},
    {NAMED("reduce_scatter_block", 3, "recursive_halving"),
     .redirects = {{WHEN_NONCOMMUTATIVE, "basic_linear"}}},
    {NAMED("reduce_scatter_block", 4, "butterfly")},

    {NAMED("scan", 1, "linear")},
    {NAMED("scan", 2, "recursive_doubling")},

    {NAMED("scatter", 1, "basic_linear")},
    {NAMED("scatter", 2, "binomial")},
    {NAMED("scatter", 3, "linear_nb")},
    {0},
};

static const char *const keyed_on_all_blocks[] = {"allgather", "alltoall", "reduce_scatter",
                                                  "reduce_scatter_block", NULL};

/* Scans are keyed on the type alone. Gather and scatter are keyed on send arguments that MPI lets
 * some ranks leave at zero, so with two rules the ranks of one call could choose differently. So
 * they could in an allgatherv, whose key is the receive counts times the size of the send type. An
 * alltoallv has none. */
static const char *const without_size[] = {"allgatherv", "alltoallv", "barrier", "exscan",
                                           "gather",     "scan",      "scatter", NULL};

/* coll/tuned leaves these to coll/basic. */
static const LibraryDefault fixed[] = {
    {"gatherv", .since = 60, .bands = {{1, "linear_nb"}}},
    {"gatherv", .bands = {{1, "basic_linear"}}},
    {"scatterv", .bands = {{1, "basic_linear"}}},
    {0},
};

const LibraryFacts open_mpi_facts = {algorithms,   open_mpi_defaults, keyed_on_all_blocks,
                                     without_size, han_compositions,  han_defaults,
                                     fixed};

const char *const open_mpi_collectives[OPEN_MPI_N_COLLECTIVES + 1] = {"allgather",
                                                                      "allgatherv",
                                                                      "allreduce",
                                                                      "alltoall",
                                                                      "alltoallv",
                                                                      "alltoallw",
                                                                      "barrier",
                                                                      "bcast",
                                                                      "exscan",
                                                                      "gather",
                                                                      "gatherv",
                                                                      "reduce",
                                                                      "reduce_scatter",
                                                                      "reduce_scatter_block",
                                                                      "scan",
                                                                      "scatter",
                                                                      "scatterv",
                                                                      "neighbor_allgather",
                                                                      "neighbor_allgatherv",
                                                                      "neighbor_alltoall",
                                                                      "neighbor_alltoallv",
                                                                      "neighbor_alltoallw",
                                                                      NULL};

int open_mpi_collective_id(const char *name)
{
    for (int id = 0; id < OPEN_MPI_N_COLLECTIVES; id++) {
        if (g_str_equal(open_mpi_collectives[id], name))
            return id;
    }
    return -1;
}
