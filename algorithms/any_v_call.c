#include "algorithms/any_v_call.h"

#include <stdlib.h>

#include "algorithms/packing.h"

/* The arguments for one buffer. */
typedef struct {
    bool per_rank;
    int64_t count;
    const int *counts, *displs;
    MPI_Datatype type;
} GivenSide;

static GivenSide send_side(const CollCollectiveInfo *info, const CollArguments *given)
{
    return (GivenSide){info->send_per_rank, given->sendcount, given->sendcounts, given->senddispls,
                       given->sendtype};
}

static GivenSide receive_side(const CollCollectiveInfo *info, const CollArguments *given)
{
    return (GivenSide){info->recv_per_rank, given->count, given->counts, given->displs,
                       given->type};
}

static int measure(GivenSide side, int rank, int ranks, int64_t *own_bytes, int64_t *all_bytes)
{
    if (side.per_rank && (!side.counts || !side.displs))
        return MPI_ERR_ARG;
    int64_t all = 0;
    for (int peer = 0; side.per_rank && peer < ranks; peer++) {
        if (side.counts[peer] < 0)
            return MPI_ERR_COUNT;
        all += side.counts[peer];
    }
    int code = coll_bytes_of(side.type, side.per_rank ? side.counts[rank] : side.count, own_bytes);
    return code == MPI_SUCCESS ? coll_bytes_of(side.type, all, all_bytes) : code;
}

int coll_shape_of_v(const CollCollectiveInfo *info, const CollArguments *given, int rank,
                    CollShape *shape)
{
    CollRoles roles = coll_roles_of(info, given, rank);
    /* MPI_IN_PLACE cannot stand for a rank's only buffer, nor for the one with all blocks. */
    bool must_send = info->rooted && (rank == given->root) == info->only_root_sends;
    if (must_send ? !roles.sends : !roles.receives)
        return MPI_ERR_BUFFER;
    int64_t sent = 0, received = 0, all = 0;
    int code = MPI_SUCCESS;
    if (roles.sends)
        code = measure(send_side(info, given), rank, shape->ranks, &sent, &all);
    if (roles.receives && code == MPI_SUCCESS)
        code = measure(receive_side(info, given), rank, shape->ranks, &received, &all);
    if (code == MPI_SUCCESS && roles.sends && roles.receives && sent != received)
        code = MPI_ERR_TRUNCATE;
    shape->element_bytes = 1;
    shape->count = info == &coll_collectives[COLL_ALLGATHERV] ? all / shape->ranks : 0;
    shape->equal_blocks = false;
    return code;
}

/* `room` holds 2 ranks + 1 numbers. Lengths and places are multiplied by `times` / `per`. */
static CollSide side_from(GivenSide given, int ranks, int64_t *room, int64_t times, int64_t per)
{
    CollSide side = {given.type, .count = given.count * times / per};
    if (!given.per_rank)
        return side;
    int64_t *offsets = room, *starts = room + ranks + 1;
    bool packed = true;
    offsets[0] = 0;
    for (int rank = 0; rank < ranks; rank++) {
        offsets[rank + 1] = offsets[rank] + given.counts[rank] * times / per;
        starts[rank] = given.displs[rank] * times / per;
        packed &= given.counts[rank] == 0 || starts[rank] == offsets[rank];
    }
    side.blocks = coll_blocks_at(offsets, ranks);
    side.blocks.starts = packed ? NULL : starts;
    return side;
}

static CollElements received_block(const CollArguments *given, int rank)
{
    MPI_Aint lower_bound, extent = 0;
    MPI_Type_get_extent(given->type, &lower_bound, &extent);
    return (CollElements){coll_displaced(given->recvbuf, given->displs[rank] * extent),
                          given->counts[rank], given->type};
}

static int run_staged(const CollChoice *choice, const CollArguments *given, int rank, int ranks,
                      int64_t word, CollCall *call)
{
    const CollBlocks *blocks = &call->received->blocks;
    char *bytes = NULL;
    int code = MPI_Alloc_mem(blocks->total * word, MPI_INFO_NULL, &bytes);
    call->recv = bytes;
    bool all_are_input = choice->algorithm->collective == COLL_ALLTOALLV;
    for (int peer = 0; peer < ranks && code == MPI_SUCCESS && !call->sent; peer++)
        if (all_are_input || peer == rank)
            code = coll_pack(received_block(given, peer), bytes + blocks->offsets[peer] * word,
                             given->comm);
    if (code == MPI_SUCCESS)
        code = coll_run(choice, call);
    if (code != MPI_SUCCESS)
        return code; /* a receive may still be writing to what was packed */
    for (int peer = 0; peer < ranks && code == MPI_SUCCESS; peer++)
        code = coll_unpack(bytes + blocks->offsets[peer] * word, received_block(given, peer),
                           given->comm);
    MPI_Free_mem(bytes);
    return code;
}

/* An allgatherv may cut its blocks, so it runs on words that divide them all. */
static int run_on_words(const CollChoice *choice, const CollArguments *given, int rank, int ranks,
                        int64_t *room, CollCall call)
{
    int64_t size = 0, lengths = 0, places = 0;
    coll_bytes_of(given->type, 1, &size);
    for (int peer = 0; peer < ranks; peer++) {
        lengths |= given->counts[peer] * size;
        places |= given->counts[peer] > 0 ? given->displs[peer] * size : 0;
    }
    if (lengths == 0)
        return MPI_SUCCESS;
    int64_t word = coll_word_of(lengths);
    GivenSide all = {true, 0, given->counts, given->displs, coll_word_type(word)};
    CollSide received = side_from(all, ranks, room, size, word);
    CollSide own = {all.type, .count = coll_block(&received.blocks, rank).count};
    call.received = &received;
    call.sent = call.sent ? &own : NULL;
    void *packed = NULL;
    int code = MPI_SUCCESS;
    if (call.sent && own.count > 0 && !coll_type_is_plain(given->sendtype)) {
        CollElements block = {(void *)given->sendbuf, given->sendcount, given->sendtype};
        code = MPI_Alloc_mem(own.count * word, MPI_INFO_NULL, &packed);
        code = code == MPI_SUCCESS ? coll_pack(block, packed, given->comm) : code;
        call.send = packed;
    }
    bool stages = !coll_type_is_plain(given->type) || places % word != 0;
    if (stages)
        received.blocks.starts = NULL;
    if (code == MPI_SUCCESS)
        code =
            stages ? run_staged(choice, given, rank, ranks, word, &call) : coll_run(choice, &call);
    if (packed && code == MPI_SUCCESS)
        MPI_Free_mem(packed);
    return code;
}

/* In place, an alltoallv takes scratch in the layout of its type, which cannot run downwards. */
static int run_in_place(const CollChoice *choice, const CollArguments *given, int rank, int ranks,
                        int64_t *room, CollCall call)
{
    MPI_Aint lower_bound, extent = 0;
    int64_t size = 0;
    MPI_Type_get_extent(given->type, &lower_bound, &extent);
    if (extent >= 0)
        return coll_run(choice, &call);
    coll_bytes_of(given->type, 1, &size);
    GivenSide all = {true, 0, given->counts, given->displs, MPI_PACKED};
    CollSide received = side_from(all, ranks, room, size, 1);
    received.blocks.starts = NULL;
    call.received = &received;
    return run_staged(choice, given, rank, ranks, 1, &call);
}

int coll_run_v_arguments(const CollChoice *choice, const CollArguments *given, int rank, int ranks,
                         const CollNodeMap *node_map)
{
    const CollCollectiveInfo *info = &coll_collectives[choice->algorithm->collective];
    CollRoles roles = coll_roles_of(info, given, rank);
    size_t side_room = info->rooted && rank != given->root ? 1 : 2 * (size_t)ranks + 1;
    int64_t *room = malloc(2 * side_room * sizeof(*room));
    if (!room)
        return MPI_ERR_NO_MEM;
    CollSide sent = {0}, received = {0};
    if (roles.sends)
        sent = side_from(send_side(info, given), ranks, room + side_room, 1, 1);
    if (roles.receives)
        received = side_from(receive_side(info, given), ranks, room, 1, 1);
    CollCall call = {.send = given->sendbuf,
                     .recv = given->recvbuf,
                     .root = given->root,
                     .comm = given->comm,
                     .node_map = node_map,
                     .sent = roles.sends ? &sent : NULL,
                     .received = roles.receives ? &received : NULL};
    int code;
    if (choice->algorithm->collective == COLL_ALLGATHERV)
        code = run_on_words(choice, given, rank, ranks, room, call);
    else if (choice->algorithm->collective == COLL_ALLTOALLV && !roles.sends)
        code = run_in_place(choice, given, rank, ranks, room, call);
    else
        code = coll_run(choice, &call);
    free(room);
    return code;
}
