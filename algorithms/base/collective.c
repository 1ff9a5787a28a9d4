#include "algorithms/base/collective.h"

#define IMPLIED(argument) IMPLIED_BY_##argument
#define IMPLIED_BY_sendbuf .has_in_place = true,
#define IMPLIED_BY_sendcount
#define IMPLIED_BY_sendcounts
#define IMPLIED_BY_senddispls
#define IMPLIED_BY_sendtype .has_send_type = true,
#define IMPLIED_BY_recvbuf .has_data = true,
#define IMPLIED_BY_total .has_total = true,
#define IMPLIED_BY_count
#define IMPLIED_BY_counts .has_counts = true,
#define IMPLIED_BY_displs
#define IMPLIED_BY_type
#define IMPLIED_BY_op .reduces = true,
#define IMPLIED_BY_root .rooted = true,

const CollCollectiveInfo coll_collectives[COLL_N_COLLECTIVES] = {
#define COLLECTIVE(ID, id, library, SIGNATURE, ...) {.name = #id, SIGNATURE(IMPLIED) __VA_ARGS__},
#include "algorithms/base/collectives.def"
};
