/* MPICH's blocking algorithms, MPIR_<Collective>_intra_<name>. MPICH checks no restriction, so a
 * redirect to the default is a guard that the exported file must carry. */
#include "models/library/facts/algorithm.h"

static const char *const shapes[] = {"kary", "knomial_1", "knomial_2", NULL};

static const LibraryParam radix = {"radix", "k", "2", .min = 2, .max = 1024};
static const LibraryParam shape = {"shape", "tree_type", "knomial_2", .words = shapes};
static const LibraryParam overlap = {"overlap", "is_non_blocking", "0", .max = 1};
static const LibraryParam chunk = {"segment", "chunk_size", "0", .max = G_MAXINT};
static const LibraryParam single_phase = {"single_phase_recv", "single_phase_recv", "0", .max = 1};

/* clang-format off */
#define GUARD(condition) {(condition), TABLE_LIBRARY_DEFAULT}
#define NAMED(of, text) .collective = (of), .name = (text), .equals = (text)
#define RENAMED(of, text, ours) .collective = (of), .name = (text), .equals = (ours)
#define COMMUTATIVE .redirects = {GUARD(WHEN_NONCOMMUTATIVE)}
#define NOT_IN_PLACE .redirects = {GUARD(WHEN_IN_PLACE)}
#define HALVING .redirects = {GUARD(WHEN_COUNT_BELOW_POWER), GUARD(WHEN_USER_OPERATION)}
#define TWO_LEVEL_REDUCTION .redirects = {GUARD(WHEN_ONE_RANK_A_NODE), GUARD(WHEN_NONCOMMUTATIVE)}
#define IN_NODE(of, parameter) {(of), .level = COMM_NODE, .key = (parameter)}
#define AMONG_LEADERS(of) {(of), .level = COMM_LEADERS}
/* clang-format on */

static const LibraryAlgorithm algorithms[] = {
    {RENAMED("allgather", "brucks", "bruck")},
    {RENAMED("allgather", "k_brucks", "bruck"), .since = 41, .params = {&radix}},
    {NAMED("allgather", "recursive_doubling"), .redirects = {GUARD(WHEN_NOT_POWER_OF_TWO)}},
    {NAMED("allgather", "ring")},
    {RENAMED("allgather", "recexch_doubling", "recexch"), .since = 42, NEEDS_UNIFORM_TYPES,
     .params = {&radix, &single_phase}},
    {RENAMED("allgather", "recexch_halving", "recexch:distance=halving"), .since = 42,
     NEEDS_UNIFORM_TYPES, .params = {&radix, &single_phase}},

    {RENAMED("allgatherv", "brucks", "bruck")},
    {NAMED("allgatherv", "recursive_doubling"), .redirects = {GUARD(WHEN_NOT_POWER_OF_TWO)}},
    {RENAMED("allgatherv", "ring", "pipelined_ring"), .akin = "ring", NEEDS_UNIFORM_TYPES},

    {NAMED("allreduce", "recursive_doubling")},
    {NAMED("allreduce", "reduce_scatter_allgather"), .akin = "rabenseifner", HALVING},
    {NAMED("allreduce", "smp"), TWO_LEVEL_REDUCTION,
     .inner = {IN_NODE("reduce", NULL), AMONG_LEADERS("allreduce"), IN_NODE("bcast", NULL)}},
    {RENAMED("allreduce", "ring", "chunked_ring:segment=32K"), .akin = "ring", .since = 41,
     COMMUTATIVE},
    {NAMED("allreduce", "recursive_multiplying"), .since = 43, .params = {&radix}, COMMUTATIVE},
    {NAMED("allreduce", "recexch"), .since = 41, .params = {&radix, &single_phase}, COMMUTATIVE},
    {NAMED("allreduce", "k_reduce_scatter_allgather"), .since = 41,
     .params = {&radix, &single_phase}, COMMUTATIVE},
    {NAMED("allreduce", "tree"), .since = 41, .params = {&shape, &radix, &chunk},
     .constants = "buffer_per_child=0", COMMUTATIVE},

    {RENAMED("alltoall", "brucks", "modified_bruck"), NOT_IN_PLACE},
    {NAMED("alltoall", "k_brucks"), .since = 41, .params = {&radix}, NOT_IN_PLACE,
     NEEDS_UNIFORM_TYPES},
    {RENAMED("alltoall", "pairwise", "pairwise_xor"), .akin = "pairwise", NOT_IN_PLACE},
    {NAMED("alltoall", "scattered"), .akin = "linear", NOT_IN_PLACE},
    /* It reads the receive buffer alone, which makes it no choice for other calls. */
    {RENAMED("alltoall", "pairwise_sendrecv_replace", "sendrecv_replace"),
     .redirects = {GUARD(WHEN_NOT_IN_PLACE)}},

    {NAMED("alltoallv", "scattered"), .akin = "basic_linear", NOT_IN_PLACE},
    {RENAMED("alltoallv", "pairwise_sendrecv_replace", "sendrecv_replace"),
     .redirects = {GUARD(WHEN_NOT_IN_PLACE)}},

    {RENAMED("barrier", "dissemination", "bruck"), .until = 40},
    {NAMED("barrier", "k_dissemination"), .akin = "bruck", .since = 41, .params = {&radix}},
    {NAMED("barrier", "recexch"), .since = 41, .params = {&radix}},
    {NAMED("barrier", "smp"), .redirects = {GUARD(WHEN_ONE_RANK_A_NODE)},
     .inner = {AMONG_LEADERS("barrier"), IN_NODE("barrier", "local")}},

    {RENAMED("bcast", "binomial", "tree"), .akin = "binomial"},
    {NAMED("bcast", "tree"), .akin = "knomial", .since = 41, .params = {&shape, &radix, &overlap}},
    {RENAMED("bcast", "pipelined_tree", "tree"), .since = 41,
     .params = {&shape, &radix, &overlap, &chunk}, .constants = "recv_pre_posted=0"},
    {RENAMED("bcast", "scatter_recursive_doubling_allgather", "scatter_allgather")},
    {RENAMED("bcast", "scatter_ring_allgather", "scatter_allgather_ring")},
    {NAMED("bcast", "smp"),
     .redirects = {GUARD(WHEN_ONE_RANK_A_NODE), {WHEN_LONG_BROADCAST, LIBRARY_ACTS_AS}},
     .inner = {AMONG_LEADERS("bcast"), IN_NODE("bcast", "local")}},

    {NAMED("exscan", "recursive_doubling")},
    {NAMED("gather", "binomial")},

    {RENAMED("reduce", "binomial", "stepwise:first_copy=1"), .akin = "binomial"},
    {NAMED("reduce", "reduce_scatter_gather"), .akin = "rabenseifner", HALVING},
    {NAMED("reduce", "smp"), TWO_LEVEL_REDUCTION,
     .inner = {AMONG_LEADERS("reduce"), IN_NODE("reduce", "local")}},

    {NAMED("reduce_scatter", "recursive_doubling")},
    {NAMED("reduce_scatter", "recursive_halving"), COMMUTATIVE},
    /* In place, it copies an uneven block onto itself, which aborts. */
    {NAMED("reduce_scatter", "pairwise"),
     .redirects = {GUARD(WHEN_NONCOMMUTATIVE), GUARD(WHEN_UNEQUAL_BLOCKS)},
     .unguarded = {WHEN_UNEQUAL_BLOCKS, 512 << 10}},
    {NAMED("reduce_scatter", "noncommutative"),
     .redirects = {GUARD(WHEN_NOT_POWER_OF_TWO), GUARD(WHEN_UNEQUAL_BLOCKS)}},

    {NAMED("reduce_scatter_block", "recursive_doubling")},
    {NAMED("reduce_scatter_block", "recursive_halving"), COMMUTATIVE},
    {NAMED("reduce_scatter_block", "pairwise"), COMMUTATIVE},
    {RENAMED("reduce_scatter_block", "noncommutative", "butterfly"),
     .redirects = {GUARD(WHEN_NOT_POWER_OF_TWO)}},

    {NAMED("scan", "recursive_doubling")},
    {NAMED("scan", "smp"),
     .redirects = {GUARD(WHEN_ONE_RANK_A_NODE), GUARD(WHEN_INTERLEAVED_NODES)},
     .inner = {IN_NODE("scan", "local"), AMONG_LEADERS("scan"), IN_NODE("bcast", NULL)}},
    {NAMED("scatter", "binomial")},
    {0},
};

/* What MPICH's own tree chooses once the device layer is out of the way. */
/* clang-format off */
static const LibraryDefault defaults[] = {
    {"allgather", WHEN_NOT_POWER_OF_TWO, .all_blocks = TRUE, .bands = {{1, "brucks 80K=ring"}}},
    {"allgather", .all_blocks = TRUE, .bands = {{1, "recursive_doubling 512K=ring"}}},
    {"allgatherv", WHEN_NOT_POWER_OF_TWO, .all_blocks = TRUE, .bands = {{1, "brucks 80K=ring"}}},
    {"allgatherv", .all_blocks = TRUE, .bands = {{1, "recursive_doubling 512K=ring"}}},
    {"allreduce", WHEN_USER_OPERATION, .bands = {{1, "recursive_doubling"}}},
    {"allreduce", WHEN_COUNT_BELOW_POWER, .bands = {{1, "recursive_doubling"}}},
    {"allreduce", .bands = {{1, "recursive_doubling 9=reduce_scatter_allgather"}}},
    {"alltoall", .bands = {
        {1, "scattered 32769=pairwise"},
        {9, "brucks 257=scattered 32769=pairwise"}}},
    {"alltoallv", WHEN_IN_PLACE, .bands = {{1, "pairwise_sendrecv_replace"}}},
    {"alltoallv", .bands = {{1, "scattered"}}},
    {"barrier", WHEN_ONE_RANK_A_NODE, .since = 41, .bands = {{1, "k_dissemination"}}},
    {"barrier", WHEN_ONE_RANK_A_NODE, .bands = {{1, "dissemination"}}},
    {"barrier", .bands = {{1, "smp"}}},
    {"bcast", WHEN_NOT_POWER_OF_TWO, .bands = {
        {1, "binomial"},
        {8, "binomial 12289=scatter_ring_allgather"}}},
    {"bcast", .bands = {
        {1, "binomial"},
        {8, "binomial 12289=scatter_recursive_doubling_allgather 524289=scatter_ring_allgather"}}},
    {"exscan", .bands = {{1, "recursive_doubling"}}},
    {"gather", .bands = {{1, "binomial"}}},
    {"reduce", WHEN_USER_OPERATION, .bands = {{1, "binomial"}}},
    {"reduce", WHEN_COUNT_BELOW_POWER, .bands = {{1, "binomial"}}},
    {"reduce", .bands = {{1, "binomial 2049=reduce_scatter_gather"}}},
    {"reduce_scatter", WHEN_COMMUTATIVE, .all_blocks = TRUE,
     .bands = {{1, "recursive_halving 512K=pairwise"}}},
    {"reduce_scatter", WHEN_NOT_POWER_OF_TWO, .bands = {{1, "recursive_doubling"}}},
    {"reduce_scatter", .bands = {{1, "noncommutative"}}},
    {"reduce_scatter_block", WHEN_COMMUTATIVE, .all_blocks = TRUE,
     .bands = {{1, "recursive_halving 512K=pairwise"}}},
    {"reduce_scatter_block", WHEN_NOT_POWER_OF_TWO, .bands = {{1, "recursive_doubling"}}},
    {"reduce_scatter_block", .bands = {{1, "noncommutative"}}},
    {"scan", WHEN_ONE_RANK_A_NODE, .bands = {{1, "recursive_doubling"}}},
    {"scan", WHEN_INTERLEAVED_NODES, .bands = {{1, "recursive_doubling"}}},
    {"scan", .bands = {{1, "smp"}}},
    {"scatter", .bands = {{1, "binomial"}}},
    {0},
};

/* Each has one blocking algorithm. */
static const LibraryDefault fixed[] = {
    {"gatherv", .since = 43, .bands = {{1, "linear_nb"}}},
    {"gatherv", .bands = {{1, "linear_nb"}, {32, "linear_sync"}}},
    {"scatterv", .bands = {{1, "linear_nb"}}},
    {0},
};

/* The ch4 device's MPIDI_<Collective>_intra_composition_<name>, the same from 4.0 to 5.0. Those that
 * only pass the call on are left out. */
#define NOT_FOR(condition) {(condition), LIBRARY_FLAT}
#define ANY_OPERATION .redirects = {NOT_FOR(WHEN_ONE_RANK_A_NODE)}
#define COMMUTATIVE_ONLY .redirects = {NOT_FOR(WHEN_ONE_RANK_A_NODE), NOT_FOR(WHEN_NONCOMMUTATIVE)}
#define SHARED(of, parameter) {(of), .level = COMM_NODE, .key = (parameter), .shared_buffers = TRUE}

static const LibraryAlgorithm compositions[] = {
    {RENAMED("allreduce", "alpha", "smp"), COMMUTATIVE_ONLY,
     .inner = {SHARED("reduce", NULL), AMONG_LEADERS("allreduce"), SHARED("bcast", NULL)}},
    {RENAMED("allreduce", "gamma", NULL), COMMUTATIVE_ONLY, .inner = {SHARED("allreduce", NULL)}},
    {RENAMED("barrier", "alpha", "smp"), ANY_OPERATION,
     .inner = {SHARED("barrier", "local"), AMONG_LEADERS("barrier")}},
    {RENAMED("bcast", "alpha", "smp"), ANY_OPERATION,
     .inner = {AMONG_LEADERS("bcast"), SHARED("bcast", "local")}},
    {RENAMED("bcast", "beta", "smp:root_node=first"), ANY_OPERATION,
     .inner = {AMONG_LEADERS("bcast"), SHARED("bcast", "local")}},
    {RENAMED("reduce", "alpha", "smp_via_first"), COMMUTATIVE_ONLY,
     .inner = {SHARED("reduce", "local"), AMONG_LEADERS("reduce")}},
    {RENAMED("reduce", "beta", "smp"), COMMUTATIVE_ONLY,
     .inner = {SHARED("reduce", "local"), AMONG_LEADERS("reduce")}},
    {RENAMED("scan", "alpha", "smp"),
     .redirects = {NOT_FOR(WHEN_ONE_RANK_A_NODE), NOT_FOR(WHEN_INTERLEAVED_NODES)},
     .inner = {IN_NODE("scan", "local"), AMONG_LEADERS("scan"), SHARED("bcast", NULL)}},
    {0},
};

static const LibraryDefault composition_defaults[] = {
    {"allreduce", WHEN_ONE_NODE, .bands = {{1, "gamma"}}},
    {"allreduce", .bands = {{1, "alpha"}}},
    {"barrier", .bands = {{1, "alpha"}}},
    {"bcast", WHEN_NOT_POWER_OF_TWO, .bands = {{1, "alpha"}, {8, "alpha 12K=flat"}}},
    {"bcast", .bands = {{1, "alpha"}, {8, "alpha 12K=beta 512K=flat"}}},
    {"reduce", .bands = {{1, "beta 2049=alpha"}}},
    {"scan", .bands = {{1, "alpha"}}},
    {0},
};
/* clang-format on */

static const char *const keyed_on_all_blocks[] = {"allgather", "allgatherv", "reduce_scatter",
                                                  "reduce_scatter_block", NULL};

/* A size test is fatal for barrier and the scans, and counts elements for gather and scatter. For
 * alltoallv it tests what each rank sends, on which they need not agree. */
static const char *const without_size[] = {"alltoallv", "barrier", "exscan", "gather",
                                           "scan",      "scatter", NULL};

const LibraryFacts mpich_facts = {algorithms,   defaults,     keyed_on_all_blocks,
                                  without_size, compositions, composition_defaults,
                                  fixed};
