#include "sim/engines/smpi/pmpi/datatypes.h"

gboolean type_is_predefined(MPI_Datatype type)
{
    int integers, addresses, types, combiner = MPI_COMBINER_NAMED;
    PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    return combiner == MPI_COMBINER_NAMED;
}

gint64 data_span(Data data, gint64 *offset)
{
    MPI_Aint lower, extent, true_lower, true_extent;
    PMPI_Type_get_extent(data.type, &lower, &extent);
    PMPI_Type_get_true_extent(data.type, &true_lower, &true_extent);
    gint64 stride = (gint64)extent * MAX(data.count - 1, 0);
    *offset = true_lower + MIN(stride, 0);
    return data.count > 0 ? true_extent + ABS(stride) : 0;
}

/* How many elements of its `part`-th type a derived type has, given MPI_Type_get_contents. */
static gint64 repetitions(int combiner, const int *integers, int part, int parts)
{
    gint64 sum = 0;
    switch (combiner) {
    case MPI_COMBINER_CONTIGUOUS:
        return integers[0];
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        return (gint64)integers[0] * integers[1];
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_STRUCT:
        if (parts > 1)
            return integers[1 + part];
        for (int block = 0; block < integers[0]; block++)
            sum += integers[1 + block];
        return sum;
    default:
        return 1;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is nested */
gint64 type_size(MPI_Datatype type)
{
    int size = 0, n_integers = 0, n_addresses = 0, n_parts = 0, combiner = MPI_COMBINER_NAMED;
    PMPI_Type_get_envelope(type, &n_integers, &n_addresses, &n_parts, &combiner);
    PMPI_Type_size(type, &size);
    if (n_parts == 0)
        return size;
    g_autofree int *integers = g_new0(int, n_integers + 1);
    g_autofree MPI_Aint *addresses = g_new0(MPI_Aint, n_addresses + 1);
    g_autofree MPI_Datatype *parts = g_new0(MPI_Datatype, n_parts);
    PMPI_Type_get_contents(type, n_integers, n_addresses, n_parts, integers, addresses, parts);
    gint64 sum = 0;
    for (int part = 0; part < n_parts; part++)
        sum += repetitions(combiner, integers, part, n_parts) * type_size(parts[part]);
    /* SMPI describes a few types loosely, but its size has the right low bits. */
    return (guint32)sum == (guint32)size ? sum : size;
}

gboolean data_flatten(Data *data)
{
    const MPI_Datatype units[] = {MPI_LONG_DOUBLE, MPI_INT64_T, MPI_INT32_T, MPI_INT16_T};
    gint64 offset, bytes = data_span(*data, &offset);
    if (bytes != data->count * type_size(data->type))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(units); i++) {
        gint64 unit = type_size(units[i]);
        if (bytes % unit == 0 && bytes / unit <= G_MAXINT) {
            *data = (Data){(char *)data->address + offset, (int)(bytes / unit), units[i]};
            return TRUE;
        }
    }
    return FALSE;
}

gboolean data_leave_bottom(Data *data)
{
    gint64 first = 0;
    if (data->address != MPI_BOTTOM || data_span(*data, &first) == 0 || first <= 0)
        return FALSE;
    PMPI_Type_create_struct(1, &data->count, &(MPI_Aint){-first}, (MPI_Datatype[]){data->type},
                            &data->type);
    PMPI_Type_commit(&data->type);
    *data = (Data){GSIZE_TO_POINTER(first), 1, data->type};
    return TRUE;
}

int MPI_Type_size_x(MPI_Datatype datatype, MPI_Count *size)
{
    int code = PMPI_Type_size_x(datatype, size);
    if (code == MPI_SUCCESS)
        *size = type_size(datatype);
    return code;
}
