/* A broadcast from the root to each rank, in segments of packed bytes. All faults are synthetic. */
#include <limits.h>

#include "common.h"

enum {
    NONE,
    STALE_AFTER_SEGMENT,
    STALE_AFTER_MEGABYTES,
    WHOLE_LAST_SEGMENT,
    BYTES_IN_INT,
    CUTS_ELEMENTS,
    WORLD_RANK,
    KEEPS_ROOT,
    TAG_IS_OFFSET,
    TRUSTS_ERROR_FIELD,
    TRUSTS_SEND_STATUS,
    WRITES_ROOT,
    OTHER_SIGNATURE
};

enum { SEGMENT = 512 << 10, PIECE = 1 << 30 };

/* A function that sets MPI_ERROR itself may rely on it. */
static int receive(const Call *c, void *to, int bytes, int root, int tag)
{
    MPI_Status status;
    if (c->fault != TRUSTS_ERROR_FIELD)
        status.MPI_ERROR = MPI_SUCCESS;
    MPI_Recv(to, bytes, MPI_BYTE, root, tag, c->comm, &status);
    return status.MPI_ERROR;
}

static void send_to_all(const Call *c, const void *from, int bytes, int tag)
{
    for (int next = 1; next < c->ranks; next++) {
        MPI_Request request;
        MPI_Status status;
        MPI_Isend(from, bytes, MPI_BYTE, (c->rank + next) % c->ranks, tag, c->comm, &request);
        MPI_Wait(&request, &status);
        if (c->fault == TRUSTS_SEND_STATUS && status.MPI_TAG != tag)
            return;
    }
}

static int spread(const Call *c, char *flat, long bytes, int root)
{
    long step = bytes > PIECE ? PIECE : SEGMENT;
    if (c->fault == CUTS_ELEMENTS && c->size < step)
        step -= step % c->size;
    int code = MPI_SUCCESS;
    for (long done = 0; done < bytes; done += step) {
        long length = bytes - done < step ? bytes - done : step;
        int tag = c->fault == TAG_IS_OFFSET ? (int)done : 0;
        int is_stale = c->fault == STALE_AFTER_SEGMENT ||
                       (c->fault == STALE_AFTER_MEGABYTES && done >= 4 << 20);
        if (c->fault == WHOLE_LAST_SEGMENT && done + step >= bytes)
            length = bytes % step;
        if (c->rank == root)
            send_to_all(c, is_stale ? flat : flat + done, (int)length, tag);
        else
            code |= receive(c, flat + done, (int)length, root, tag);
    }
    return code;
}

static void transcribe(const Call *c, int packs, void *buffer, int count, char *flat)
{
    int most = PIECE / c->size > 0 ? PIECE / c->size : 1;
    for (long done = 0; done < count; done += most) {
        int length = count - done < most ? (int)(count - done) : most, position = 0;
        if (packs)
            MPI_Pack(at(c, buffer, done), length, c->type, flat + done * c->size, INT_MAX,
                     &position, c->comm);
        else
            MPI_Unpack(flat + done * c->size, INT_MAX, &position, at(c, buffer, done), length,
                       c->type, c->comm);
    }
}

static int bcast(int fault, void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    static int first_root = -1;
    Call c = call_of(fault, type, MPI_OP_NULL, comm);
    if (fault == WORLD_RANK)
        MPI_Comm_rank(MPI_COMM_WORLD, &c.rank);
    if (fault == KEEPS_ROOT)
        root = first_root = first_root < 0 ? root : first_root;
    if (fault == OTHER_SIGNATURE && type == MPI_DOUBLE && c.ranks == 2)
        return c.rank == root ? MPI_Send(buffer, count, type, !root, 0, comm)
                              : MPI_Recv(buffer, count, MPI_LONG, root, 0, comm, MPI_STATUS_IGNORE);
    long bytes = fault == BYTES_IN_INT ? (int)((long)count * c.size) : (long)count * c.size;
    char *flat = malloc(bytes + 1);
    if (c.rank == root)
        transcribe(&c, 1, buffer, count, flat);
    int code = spread(&c, flat, bytes, root);
    if (c.rank != root || fault == WRITES_ROOT)
        transcribe(&c, 0, buffer, count, flat);
    free(flat);
    return code;
}

#define VARIANT(name, fault)                                                                       \
    int name(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)                  \
    {                                                                                              \
        return bcast(fault, buffer, count, type, root, comm);                                      \
    }

VARIANT(repaired, NONE)
VARIANT(stale_after_segment, STALE_AFTER_SEGMENT)
VARIANT(stale_after_megabytes, STALE_AFTER_MEGABYTES)
VARIANT(whole_last_segment, WHOLE_LAST_SEGMENT)
VARIANT(bytes_in_int, BYTES_IN_INT)
VARIANT(cuts_elements, CUTS_ELEMENTS)
VARIANT(world_rank, WORLD_RANK)
VARIANT(keeps_root, KEEPS_ROOT)
VARIANT(tag_is_offset, TAG_IS_OFFSET)
VARIANT(trusts_error_field, TRUSTS_ERROR_FIELD)
VARIANT(trusts_send_status, TRUSTS_SEND_STATUS)
VARIANT(writes_root, WRITES_ROOT)
VARIANT(other_signature, OTHER_SIGNATURE)
