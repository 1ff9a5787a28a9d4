/* Packed data is the stream of its buffer, with no header. */
#include "sim/engines/runtime/communicator.h"
#include "sim/engines/runtime/requests.h"
#include "sim/engines/runtime/type_builder.h"

static gint64 packed_bytes(const char *call, gint64 count, MPI_Datatype type, MPI_Comm comm)
{
    communicator_of(call, comm);
    require_count(call, count);
    require_type(call, type);
    return datatype_product(count, type->size);
}

/* Returns the position after the data. */
static gint64 transcribe(MpiCall call, gboolean packs, const void *data, gint64 count,
                         MPI_Datatype type, const void *packed, gint64 size, gint64 position,
                         MPI_Comm comm)
{
    gint64 bytes = packed_bytes(call.name, count, type, comm);
    require_buffer(call.name, data, count, type);
    require_buffer(call.name, packed, bytes, MPI_PACKED);
    if (position < 0 || bytes > size - position)
        runtime_stop(RUN_TRUNCATION,
                     "called %s for %" G_GINT64_FORMAT " bytes at position %" G_GINT64_FORMAT
                     " of a buffer of %" G_GINT64_FORMAT,
                     call.name, bytes, position, size);
    char *place = buffer_at(packed, position);
    if (packs)
        requests_copy(call, place, bytes, MPI_PACKED, data, count, type);
    else
        requests_copy(call, (void *)data, count, type, place, bytes, MPI_PACKED);
    return position + bytes;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PACKING(form, Count)                                                                       \
    int MPI_Pack##form(const void *data, Count count, MPI_Datatype type, void *packed, Count size, \
                       Count *position, MPI_Comm comm)                                             \
    {                                                                                              \
        require_pointer(__func__, position, "position");                                           \
        *position = (Count)transcribe(THIS_MPI_CALL, TRUE, data, count, type, packed, size,        \
                                      *position, comm);                                            \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_Unpack##form(const void *packed, Count size, Count *position, void *data, Count count, \
                         MPI_Datatype type, MPI_Comm comm)                                         \
    {                                                                                              \
        require_pointer(__func__, position, "position");                                           \
        *position = (Count)transcribe(THIS_MPI_CALL, FALSE, data, count, type, packed, size,       \
                                      *position, comm);                                            \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_Pack_size##form(Count count, MPI_Datatype type, MPI_Comm comm, Count *size)            \
    {                                                                                              \
        gint64 bytes = packed_bytes(__func__, count, type, comm);                                  \
        if ((Count)bytes != bytes)                                                                 \
            runtime.outcome->miscounted = MPI_PACKED;                                              \
        RESULT(THIS_MPI_CALL, size) = (Count)bytes == bytes ? (Count)bytes : MPI_UNDEFINED;        \
        return MPI_SUCCESS;                                                                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

PACKING(, int)
PACKING(_c, MPI_Count)
