/* The collectives of collectives.def, and what sets each apart. */
#pragma once

#include <stdbool.h>

typedef enum {
#define COLLECTIVE(ID, ...) COLL_##ID,
#include "algorithms/base/collectives.def"
    COLL_N_COLLECTIVES
} CollCollective;

/* The arguments that a signature can have. COLL_PARAMETER declares one. */
#define COLL_PARAMETER(argument) COLL_PARAMETER_##argument,
#define COLL_PARAMETER_sendbuf const void *sendbuf
#define COLL_PARAMETER_sendcount int sendcount
#define COLL_PARAMETER_sendcounts const int sendcounts[]
#define COLL_PARAMETER_senddispls const int senddispls[]
#define COLL_PARAMETER_sendtype MPI_Datatype sendtype
#define COLL_PARAMETER_recvbuf void *recvbuf // NOLINT(bugprone-macro-parentheses)
#define COLL_PARAMETER_total void *total     // NOLINT(bugprone-macro-parentheses)
#define COLL_PARAMETER_count int count
#define COLL_PARAMETER_counts const int counts[]
#define COLL_PARAMETER_displs const int displs[]
#define COLL_PARAMETER_type MPI_Datatype type
#define COLL_PARAMETER_op MPI_Op op
#define COLL_PARAMETER_root int root

/* Whose inputs a rank's result reduces: those of all ranks, up to its own, or below its own. */
typedef enum { COLL_NO_PREFIX, COLL_INCLUSIVE, COLL_EXCLUSIVE } CollPrefix;

typedef struct {
    const char *name;
    /* From the signature. */
    bool has_data, rooted, reduces;
    bool has_in_place;  /* else it has no send buffer either */
    bool has_send_type; /* and a send count */
    bool has_counts;    /* each rank's block has a length of its own */
    bool has_total;     /* a second result: the reduction over all ranks */
    /* The layout. */
    bool has_displs;                   /* a v collective: each block also has a place of its own */
    bool send_per_rank, recv_per_rank; /* that buffer holds one block for every rank */
    bool only_root_sends, only_root_receives;
    CollPrefix prefix;
} CollCollectiveInfo;

extern const CollCollectiveInfo coll_collectives[COLL_N_COLLECTIVES];
