#include "algorithms/packing.h"

#include "algorithms/base/messages.h"

typedef struct {
    int combiner;
    bool predefined; /* made of no other type, and so never freed */
    bool large;      /* made by a large-count call, whose contents the usual calls refuse */
} Envelope;

static Envelope envelope_of(MPI_Datatype type)
{
    int combiner = MPI_UNDEFINED;
#if MPI_VERSION >= 4
    MPI_Count integers, addresses, large = 0, types = 0;
    MPI_Type_get_envelope_c(type, &integers, &addresses, &large, &types, &combiner);
#else
    int integers, addresses, large = 0, types = 0;
    MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
#endif
    return (Envelope){combiner, types == 0 && combiner != MPI_COMBINER_STRUCT, large > 0};
}

/* A type without gaps may still list its bytes out of order, so its making decides. */
bool coll_type_is_plain(MPI_Datatype type)
{
    MPI_Count size = 0;
    MPI_Aint lower_bound = 0, extent = -1;
    MPI_Type_size_x(type, &size);
    MPI_Type_get_extent(type, &lower_bound, &extent);
    if (lower_bound != 0 || extent != size)
        return false;
    Envelope envelope = envelope_of(type);
    if (envelope.predefined)
        return true;
    bool repeats = envelope.combiner == MPI_COMBINER_CONTIGUOUS;
    int length;
    MPI_Aint no_address;
    MPI_Datatype inner;
    if (envelope.large || (!repeats && envelope.combiner != MPI_COMBINER_DUP) ||
        MPI_Type_get_contents(type, repeats, 0, 1, &length, &no_address, &inner) != MPI_SUCCESS)
        return false;
    bool plain = coll_type_is_plain(inner);
    if (!envelope_of(inner).predefined)
        MPI_Type_free(&inner);
    return plain;
}

/* `size` packed bytes as one element. */
static int make_packed_type(int64_t size, MPI_Datatype *made)
{
    enum { PIECE = 1 << 30 };
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_PACKED};
    int code = MPI_Type_contiguous(PIECE, MPI_PACKED, &parts[0]);
    if (code != MPI_SUCCESS)
        return code;
    code = MPI_Type_create_struct(2, (int[]){(int)(size / PIECE), (int)(size % PIECE)},
                                  (MPI_Aint[]){0, size - size % PIECE}, parts, made);
    MPI_Type_free(&parts[0]);
    return code == MPI_SUCCESS ? MPI_Type_commit(made) : code;
}

static int transcribe_by_message(bool packs, CollElements data, void *bytes, int64_t size,
                                 MPI_Comm comm)
{
    CollElements packed = {bytes, size, MPI_PACKED};
    int self = 0;
    int code = MPI_Comm_rank(comm, &self);
    if (code == MPI_SUCCESS && size > INT_MAX) {
        packed.count = 1;
        code = make_packed_type(size, &packed.type);
    }
    if (code != MPI_SUCCESS)
        return code;
    CollElements from = packs ? data : packed, to = packs ? packed : data;
    code = MPI_Sendrecv(from.start, (int)from.count, from.type, self, COLL_TAG, to.start,
                        (int)to.count, to.type, self, COLL_TAG, comm, MPI_STATUS_IGNORE);
    if (size > INT_MAX)
        MPI_Type_free(&packed.type);
    return code;
}

/* MPI_Pack counts bytes in an int, and MPICH's takes MPI_BOTTOM for a null pointer. */
static int transcribe_piece(bool packs, CollElements data, void *bytes, int64_t size, MPI_Comm comm)
{
    int position = 0;
    if (size > INT_MAX || data.start == MPI_BOTTOM)
        return transcribe_by_message(packs, data, bytes, size, comm);
    return packs
               ? MPI_Pack(data.start, (int)data.count, data.type, bytes, (int)size, &position, comm)
               : MPI_Unpack(bytes, (int)size, &position, data.start, (int)data.count, data.type,
                            comm);
}

static int transcribe(bool packs, CollElements data, char *bytes, MPI_Comm comm)
{
    MPI_Count size = 0;
    MPI_Aint lower_bound, extent = 0;
    int code = MPI_Type_size_x(data.type, &size);
    if (code != MPI_SUCCESS || size == 0)
        return code;
    code = MPI_Type_get_extent(data.type, &lower_bound, &extent);
    int64_t most = coll_max(1, INT_MAX / size);
    for (int64_t done = 0; done < data.count && code == MPI_SUCCESS; done += most) {
        CollElements piece = {coll_displaced(data.start, done * extent),
                              coll_min(most, data.count - done), data.type};
        code = transcribe_piece(packs, piece, bytes + done * size, piece.count * size, comm);
    }
    return code;
}

int coll_pack(CollElements from, void *bytes, MPI_Comm comm)
{
    return transcribe(true, from, bytes, comm);
}

int coll_unpack(const void *bytes, CollElements to, MPI_Comm comm)
{
    return transcribe(false, to, (void *)bytes, comm);
}

int coll_bytes_of(MPI_Datatype type, int64_t count, int64_t *bytes)
{
    MPI_Count size = 0;
    if (count < 0)
        return MPI_ERR_COUNT;
    if (type == MPI_DATATYPE_NULL || MPI_Type_size_x(type, &size) != MPI_SUCCESS)
        return MPI_ERR_TYPE;
    return __builtin_mul_overflow(count, size, bytes) ? MPI_ERR_COUNT : MPI_SUCCESS;
}

MPI_Datatype coll_word_type(int64_t word)
{
    return word == 8   ? MPI_UINT64_T
           : word == 4 ? MPI_UINT32_T
           : word == 2 ? MPI_UINT16_T
                       : MPI_BYTE;
}
