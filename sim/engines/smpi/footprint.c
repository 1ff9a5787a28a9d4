#include "sim/engines/smpi/footprint.h"

#include "models/support/lists.h"
#include "sim/engines/smpi/sparse_copies.h"

typedef struct {
    GArray *pieces;
    const char *packed;
    gint64 bytes;
    gboolean is_sorted;
} Recording;

static gboolean record(void *to, const void *from, size_t bytes, gpointer data)
{
    Recording *recording = data;
    Stretch piece = {from, (gint64)bytes, (gint64)((guintptr)to - (guintptr)recording->packed)};
    if (piece.packed < 0 || piece.packed >= recording->bytes)
        return FALSE;
    GArray *pieces = recording->pieces;
    Stretch *last = pieces->len ? &g_array_index(pieces, Stretch, pieces->len - 1) : NULL;
    recording->is_sorted &= !last || (guintptr)last->start <= (guintptr)piece.start;
    if (last && last->start + last->bytes == piece.start)
        last->bytes += piece.bytes;
    else if (bytes > 0)
        g_array_append_val(pieces, piece);
    return TRUE;
}

static int compare_pieces(gconstpointer a, gconstpointer b)
{
    guintptr first = (guintptr)((const Stretch *)a)->start;
    guintptr second = (guintptr)((const Stretch *)b)->start;
    return COMPARE(first, second);
}

/* SMPI's account of a derived type is loose, so this notes what it would copy to pack one. */
GArray *footprint_of(Data data)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Stretch));
    gint64 bytes = data.type == MPI_DATATYPE_NULL ? 0 : data.count * type_size(data.type);
    if (bytes > 0 && type_is_predefined(data.type))
        return g_array_append_vals(pieces, &(Stretch){data.address, bytes, 0}, 1);
    g_autofree char *packed = bytes > 0 && bytes <= G_MAXINT ? g_try_malloc(bytes) : NULL;
    if (!packed)
        return pieces;
    Recording recording = {pieces, packed, bytes, TRUE};
    sparse_copies_divert(record, &recording);
    PMPI_Pack(data.address, data.count, data.type, packed, (int)bytes, &(int){0}, MPI_COMM_WORLD);
    sparse_copies_divert(NULL, NULL);
    if (!recording.is_sorted)
        g_array_sort(pieces, compare_pieces);
    return pieces;
}

gint64 footprint_meets(const GArray *pieces, const void *start, gint64 bytes)
{
    const Stretch *all = (const Stretch *)pieces->data;
    guint low = 0;
    for (guint high = pieces->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if ((guintptr)all[middle].start + all[middle].bytes <= (guintptr)start)
            low = middle + 1;
        else
            high = middle;
    }
    gint64 lowest = G_MAXINT64;
    for (; bytes > 0 && low < pieces->len && (guintptr)all[low].start < (guintptr)start + bytes;
         low++) {
        gint64 within = (gint64)((guintptr)start - (guintptr)all[low].start);
        lowest = MIN(lowest, all[low].packed + MAX(within, 0));
    }
    return lowest;
}
