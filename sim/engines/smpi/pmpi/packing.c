/* In a timed run, packing is a copy like any other. */
#include "sim/engines/smpi/pmpi/inspector.h"
#include "sim/engines/smpi/pmpi/local_work.h"
#include "sim/engines/smpi/pmpi/own_messages.h"

static int transcribe(const char *call, gboolean packs, Data data, void *packed, int size,
                      int *position)
{
    SimulatedRank *self = simulation_self();
    if (data.count < 0 || data.type == MPI_DATATYPE_NULL || !position)
        return simulation_note_result(self, call, MPI_ERR_ARG);
    gint64 bytes = data.count * type_size(data.type);
    if (*position < 0 || bytes > size - *position)
        return simulation_note_result(self, call, MPI_ERR_TRUNCATE);
    Data stream = {(char *)packed + *position, (int)bytes, MPI_PACKED};
    gboolean is_moved = data_leave_bottom(&data);
    if (bytes > 0)
        own_messages_copy(self, packs ? stream : data, packs ? data : stream, bytes);
    if (is_moved)
        PMPI_Type_free(&data.type);
    *position += (int)bytes;
    return MPI_SUCCESS;
}

int MPI_Pack(const void *inbuf, int incount, MPI_Datatype type, void *outbuf, int outsize,
             int *position, MPI_Comm comm)
{
    return timed_self() ? transcribe(__func__, TRUE, (Data){(void *)inbuf, incount, type}, outbuf,
                                     outsize, position)
                        : PMPI_Pack(inbuf, incount, type, outbuf, outsize, position, comm);
}

int MPI_Unpack(const void *inbuf, int insize, int *position, void *outbuf, int outcount,
               MPI_Datatype type, MPI_Comm comm)
{
    Data data = {outbuf, outcount, type};
    if (inspector && outcount > 0 && type != MPI_DATATYPE_NULL)
        inspector->unpack(data);
    return timed_self() ? transcribe(__func__, FALSE, data, (void *)inbuf, insize, position)
                        : PMPI_Unpack(inbuf, insize, position, outbuf, outcount, type, comm);
}

/* SMPI's goes by the extent, and so differs between types of one signature. */
int MPI_Pack_size(int count, MPI_Datatype datatype, MPI_Comm comm, int *size)
{
    int code = PMPI_Pack_size(count, datatype, comm, size);
    if (code == MPI_SUCCESS && count * type_size(datatype) <= G_MAXINT)
        *size = (int)(count * type_size(datatype));
    return code;
}
