/* Open MPI's coll/han, which outranks coll/tuned from 5.0, and libnbc under its pipelines. */
#include "models/library/facts/algorithm.h"

/* clang-format off */
#define HAN(of, text, ours) .collective = (of), .name = (text), .equals = (ours), .since = 50
#define NOT_FOR(condition) {(condition), LIBRARY_FLAT}
#define TWO_LEVELS NOT_FOR(WHEN_ONE_RANK_A_NODE), NOT_FOR(WHEN_ONE_NODE)
#define EQUAL_NODES TWO_LEVELS, NOT_FOR(WHEN_UNEQUAL_NODES)
#define COMMUTATIVE NOT_FOR(WHEN_NONCOMMUTATIVE)
#define LOW(of, parameter, share) {(of), (share), COMM_NODE, .key = (parameter)}
#define UP(of, share) {(of), (share), .level = COMM_LEADERS}
#define NBC(of, parameter, share) {(of), (share), COMM_LEADERS, (parameter), .nonblocking = TRUE}

enum { SEGMENT = 64 << 10 };

const LibraryAlgorithm han_compositions[] = {
    {HAN("allgather", "intra", "han"), .redirects = {EQUAL_NODES},
     .inner = {LOW("gather", NULL, PART_WHOLE), UP("allgather", PART_NODE_BLOCKS),
               LOW("bcast", NULL, PART_ALL_BLOCKS)}},
    {HAN("allreduce", "intra", "han"), .redirects = {TWO_LEVELS, COMMUTATIVE}, .segment = SEGMENT,
     .inner = {LOW("reduce", NULL, PART_SEGMENT), LOW("reduce", "tail_reduce", PART_TAIL),
               NBC("reduce", "ireduce", PART_SEGMENT), NBC("reduce", "tail_ireduce", PART_TAIL),
               NBC("bcast", "ibcast", PART_SEGMENT),
               LOW("bcast", NULL, PART_SEGMENT), LOW("bcast", "tail_bcast", PART_TAIL)}},
    {HAN("allreduce", "simple", "smp"), .redirects = {TWO_LEVELS, COMMUTATIVE},
     .inner = {LOW("reduce", NULL, PART_WHOLE), UP("allreduce", PART_WHOLE),
               LOW("bcast", NULL, PART_WHOLE)}},
    {HAN("barrier", "simple", "han"), .redirects = {TWO_LEVELS},
     .inner = {LOW("barrier", "local", PART_WHOLE), UP("barrier", PART_WHOLE)}},
    {HAN("bcast", "intra", "han"), .redirects = {EQUAL_NODES}, .segment = SEGMENT,
     .inner = {UP("bcast", PART_SEGMENT), NBC("bcast", "ibcast", PART_SEGMENT),
               LOW("bcast", "local", PART_SEGMENT), LOW("bcast", "tail_local", PART_TAIL)}},
    {HAN("bcast", "simple", "han_simple"), .redirects = {EQUAL_NODES},
     .inner = {UP("bcast", PART_WHOLE), LOW("bcast", "local", PART_WHOLE)}},
    {HAN("gather", "simple", "han"), .redirects = {EQUAL_NODES},
     .inner = {LOW("gather", "local", PART_WHOLE), UP("gather", PART_NODE_BLOCKS)}},
    {HAN("reduce", "intra", "han"), .redirects = {EQUAL_NODES, COMMUTATIVE}, .segment = SEGMENT,
     .inner = {LOW("reduce", "local", PART_SEGMENT), LOW("reduce", "tail_local", PART_TAIL),
               NBC("reduce", "ireduce", PART_SEGMENT), NBC("reduce", "tail_ireduce", PART_TAIL)}},
    {HAN("reduce", "simple", "han_simple"), .redirects = {EQUAL_NODES, COMMUTATIVE},
     .inner = {LOW("reduce", "local", PART_WHOLE), UP("reduce", PART_WHOLE)}},
    {HAN("scatter", "intra", "han"), .redirects = {EQUAL_NODES},
     .inner = {UP("scatter", PART_NODE_BLOCKS), LOW("scatter", "local", PART_WHOLE)}},
    {0},
};

const LibraryDefault han_defaults[] = {
    {"allgather", .bands = {{1, "intra"}}},
    {"allreduce", .bands = {{1, "intra"}}},
    {"barrier", .bands = {{1, "simple"}}},
    {"bcast", .bands = {{1, "intra"}}},
    {"gather", .bands = {{1, "simple"}}},
    {"reduce", .bands = {{1, "intra"}}},
    {"scatter", .bands = {{1, "intra"}}},
    {0},
};
/* clang-format on */

const char *libnbc_choice(const LibraryCall *call)
{
    gboolean few = call->ranks <= 4;
    if (g_str_equal(call->collective, "bcast"))
        return few ? "basic_linear" : "binomial";
    if (call->ranks > 2 && !library_condition_holds(WHEN_COUNT_BELOW_POWER, call, 0))
        return "rabenseifner";
    return few && call->count * call->element_bytes >= 65536 ? "pipeline:segment=8K" : "binomial";
}
