/* Open MPI's coll/han, which outranks coll/tuned from 5.0. */
#include "models/library/facts/algorithm.h"

const LibraryAlgorithm han_compositions[] = {
    {"allreduce", "simple", "smp", .since = 50,
     .redirects = {{WHEN_ONE_RANK_A_NODE, LIBRARY_FLAT},
                   {WHEN_ONE_NODE, LIBRARY_FLAT},
                   {WHEN_NONCOMMUTATIVE, LIBRARY_FLAT}},
     .inner = {{"reduce", .level = COMM_NODE},
               {"allreduce", .level = COMM_LEADERS},
               {"bcast", .level = COMM_NODE}}},
    {0},
};

const LibraryDefault han_defaults[] = {{0}};
