/* The collectives, and what sets each apart. */
#pragma once

#include <stdbool.h>

typedef enum {
    COLL_ALLGATHER,
    COLL_ALLREDUCE,
    COLL_ALLTOALL,
    COLL_BARRIER,
    COLL_BCAST,
    COLL_EXSCAN,
    COLL_GATHER,
    COLL_PREFIX_TOTAL,
    COLL_REDUCE,
    COLL_REDUCE_SCATTER,
    COLL_REDUCE_SCATTER_BLOCK,
    COLL_SCAN,
    COLL_SCATTER,
    COLL_N_COLLECTIVES
} CollCollective;

typedef struct {
    const char *name;
    bool rooted;
    bool reduces;
    bool has_in_place;
    bool send_per_rank; /* the send buffer holds one block for every rank */
    bool recv_per_rank; /* the receive buffer does */
} CollCollectiveInfo;

extern const CollCollectiveInfo coll_collectives[COLL_N_COLLECTIVES];
