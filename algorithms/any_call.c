#include "algorithms/any_call.h"

#include <limits.h>

#include "algorithms/any_v_call.h"
#include "algorithms/packing.h"
#include "algorithms/patterns/arithmetic.h"

CollRoles coll_roles_of(const CollCollectiveInfo *info, const CollArguments *given, int rank)
{
    bool is_root = rank == given->root;
    return (CollRoles){
        info->has_in_place && given->sendbuf != MPI_IN_PLACE && (is_root || !info->only_root_sends),
        info->has_data && given->recvbuf != MPI_IN_PLACE && (is_root || !info->only_root_receives)};
}

static int shape_of_movement(const CollCollectiveInfo *info, const CollArguments *given, int rank,
                             CollShape *shape)
{
    CollRoles roles = coll_roles_of(info, given, rank);
    int64_t sent = 0, received = 0;
    int code = roles.sends ? coll_bytes_of(given->sendtype, given->sendcount, &sent) : MPI_SUCCESS;
    if (code == MPI_SUCCESS && roles.receives)
        code = coll_bytes_of(given->type, given->count, &received);
    if (code == MPI_SUCCESS && roles.sends && roles.receives && sent != received)
        code = MPI_ERR_TRUNCATE;
    int64_t bytes = roles.sends ? sent : received;
    shape->element_bytes = coll_word_of(bytes);
    shape->count = bytes / shape->element_bytes;
    return code;
}

static int shape_of_reduction(const CollCollectiveInfo *info, const CollArguments *given,
                              CollShape *shape)
{
    shape->count = info->has_counts ? 0 : given->count;
    for (int rank = 0; info->has_counts && rank < shape->ranks; rank++) {
        if (given->counts[rank] < 0)
            return MPI_ERR_COUNT;
        shape->equal_blocks &= given->counts[rank] == given->counts[0];
        shape->count = coll_max(shape->count, given->counts[rank]);
    }
    int commutative = 1;
    if (shape->count < 0)
        return MPI_ERR_COUNT;
    if (given->op == MPI_OP_NULL || MPI_Op_commutative(given->op, &commutative) != MPI_SUCCESS)
        return MPI_ERR_OP;
    shape->commutative = commutative;
    int code = coll_bytes_of(given->type, 1, &shape->element_bytes);
    MPI_Aint lower_bound, extent = 0;
    if (code == MPI_SUCCESS)
        code = MPI_Type_get_extent(given->type, &lower_bound, &extent);
    /* Scratch is laid out like the caller's buffer, and only upwards. */
    return code == MPI_SUCCESS && (extent < 0 || shape->element_bytes > INT_MAX) ? MPI_ERR_TYPE
                                                                                 : code;
}

int coll_shape_of(CollCollective collective, const CollArguments *given, int rank, int ranks,
                  CollShape *shape)
{
    const CollCollectiveInfo *info = &coll_collectives[collective];
    *shape = (CollShape){ranks, .commutative = true, .equal_blocks = true};
    if (info->rooted && (given->root < 0 || given->root >= ranks))
        return MPI_ERR_ROOT;
    if (info->has_displs)
        return coll_shape_of_v(info, given, rank, shape);
    return info->reduces ? shape_of_reduction(info, given, shape)
                         : shape_of_movement(info, given, rank, shape);
}

/* One buffer of a call that moves data, and the bytes that the algorithm gets in its place. */
typedef struct {
    CollElements block; /* the first */
    int blocks;         /* 0 if MPI ignores the buffer */
    int64_t block_bytes;
    char *packed; /* NULL where the buffer itself will do */
} Side;

static int stage(Side *side)
{
    if (side->blocks == 0 || coll_type_is_plain(side->block.type))
        return MPI_SUCCESS;
    return MPI_Alloc_mem(side->blocks * side->block_bytes, MPI_INFO_NULL, &side->packed);
}

static void *bytes_of(const Side *side)
{
    return side->packed ? side->packed : side->block.start;
}

/* Packs or unpacks `n` blocks from `first` on. */
static int transcribe(const Side *side, bool packs, int first, int n, MPI_Comm comm)
{
    if (!side->packed)
        return MPI_SUCCESS;
    MPI_Aint lower_bound, extent = 0;
    MPI_Type_get_extent(side->block.type, &lower_bound, &extent);
    CollElements data = {coll_displaced(side->block.start, first * side->block.count * extent),
                         n * side->block.count, side->block.type};
    char *bytes = side->packed + first * side->block_bytes;
    return packs ? coll_pack(data, bytes, comm) : coll_unpack(bytes, data, comm);
}

/* Without a send buffer, the input is in the receive buffer: all of it, or the rank's own block. */
static int pack_input(const CollCollectiveInfo *info, const CollArguments *given, int rank,
                      const Side *send, const Side *recv)
{
    if (send->blocks > 0)
        return transcribe(send, true, 0, send->blocks, given->comm);
    if (info->only_root_sends && rank != given->root)
        return MPI_SUCCESS;
    bool own_only = info->recv_per_rank && !info->send_per_rank;
    return transcribe(recv, true, own_only ? rank : 0, own_only ? 1 : recv->blocks, given->comm);
}

static int run_on_bytes(const CollChoice *choice, const CollArguments *given, int rank,
                        const CollShape *shape, CollCall *call)
{
    const CollCollectiveInfo *info = &coll_collectives[choice->algorithm->collective];
    CollRoles roles = coll_roles_of(info, given, rank);
    int64_t bytes = shape->count * shape->element_bytes;
    if (bytes == 0)
        return MPI_SUCCESS;
    Side send = {{(void *)given->sendbuf, given->sendcount, given->sendtype},
                 roles.sends * (info->send_per_rank ? shape->ranks : 1),
                 bytes,
                 NULL};
    Side recv = {{given->recvbuf, given->count, given->type},
                 roles.receives * (info->recv_per_rank ? shape->ranks : 1),
                 bytes,
                 NULL};
    int code = stage(&send);
    if (code == MPI_SUCCESS)
        code = stage(&recv);
    if (code == MPI_SUCCESS)
        code = pack_input(info, given, rank, &send, &recv);
    if (code != MPI_SUCCESS)
        return code;

    call->send = roles.sends ? bytes_of(&send) : call->send;
    call->recv = roles.receives ? bytes_of(&recv) : call->recv;
    call->type = coll_word_type(shape->element_bytes);
    code = coll_run(choice, call);
    if (code != MPI_SUCCESS)
        return code; /* a receive may still be writing to what was packed */
    if (info->has_in_place || rank != given->root)
        code = transcribe(&recv, false, 0, recv.blocks, given->comm);
    if (send.packed)
        MPI_Free_mem(send.packed);
    if (recv.packed)
        MPI_Free_mem(recv.packed);
    return code;
}

int coll_run_arguments(const CollChoice *choice, const CollArguments *given,
                       const CollNodeMap *node_map)
{
    CollCollective collective = choice->algorithm->collective;
    const CollCollectiveInfo *info = &coll_collectives[collective];
    int rank = 0, ranks = 0;
    CollShape shape;
    int code = MPI_Comm_rank(given->comm, &rank);
    if (code == MPI_SUCCESS)
        code = MPI_Comm_size(given->comm, &ranks);
    if (code == MPI_SUCCESS)
        code = coll_shape_of(collective, given, rank, ranks, &shape);
    if (code != MPI_SUCCESS)
        return code;
    if (info->has_displs)
        return coll_run_v_arguments(choice, given, rank, ranks, node_map);
    bool is_root = rank == given->root;
    CollCall call = {.send = is_root || !info->only_root_sends ? given->sendbuf : NULL,
                     .recv = is_root || !info->only_root_receives ? given->recvbuf : NULL,
                     .total = given->total,
                     .count = shape.count,
                     .counts = given->counts,
                     .type = given->type,
                     .op = given->op,
                     .root = given->root,
                     .comm = given->comm,
                     .node_map = node_map};
    /* MPI forbids this way to say "in place", but Open MPI often lets it pass. */
    if (info->reduces && call.send == call.recv && call.recv != MPI_BOTTOM)
        call.send = MPI_IN_PLACE;
    return info->has_data && !info->reduces ? run_on_bytes(choice, given, rank, &shape, &call)
                                            : coll_run(choice, &call);
}
