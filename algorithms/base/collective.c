#include "algorithms/base/collective.h"

const CollCollectiveInfo coll_collectives[COLL_N_COLLECTIVES] = {
    [COLL_ALLGATHER] = {"allgather", .has_in_place = true, .recv_per_rank = true},
    [COLL_ALLREDUCE] = {"allreduce", .reduces = true, .has_in_place = true},
    [COLL_ALLTOALL] = {"alltoall", .has_in_place = true, .send_per_rank = true,
                       .recv_per_rank = true},
    [COLL_BARRIER] = {.name = "barrier"},
    [COLL_BCAST] = {"bcast", .rooted = true},
    [COLL_EXSCAN] = {"exscan", .reduces = true, .has_in_place = true},
    [COLL_GATHER] = {"gather", .rooted = true, .has_in_place = true, .recv_per_rank = true},
    [COLL_PREFIX_TOTAL] = {"prefix_total", .reduces = true, .has_in_place = true},
    [COLL_REDUCE] = {"reduce", .rooted = true, .reduces = true, .has_in_place = true},
    [COLL_REDUCE_SCATTER] = {"reduce_scatter", .reduces = true, .has_in_place = true,
                             .send_per_rank = true},
    [COLL_REDUCE_SCATTER_BLOCK] = {"reduce_scatter_block", .reduces = true, .has_in_place = true,
                                   .send_per_rank = true},
    [COLL_SCAN] = {"scan", .reduces = true, .has_in_place = true},
    [COLL_SCATTER] = {"scatter", .rooted = true, .has_in_place = true, .send_per_rank = true},
};
