#include "sim/case/layout.h"

static void add_rows(Layout *layout, BufferRole role)
{
    GArray *rows = layout->rows[role] = blocks_rows(layout->call, role == BUFFER_SEND);
    for (guint i = 0; i < rows->len; i++)
        layout->all_blocks = MAX(layout->all_blocks, g_array_index(rows, BlockRow, i).elements);
}

Layout layout_of(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    Layout layout = {.call = call, .info = info};
    if (info->has_counts && !(info->send_per_rank && info->recv_per_rank)) {
        layout.counts = blocks_counts(call);
        layout.offsets = g_new0(int64_t, call->ranks + 1);
        for (int rank = 0; rank < call->ranks; rank++)
            layout.offsets[rank + 1] = layout.offsets[rank] + layout.counts[rank];
    }
    if (!info->has_displs)
        layout.all_blocks = layout_block_start(&layout, call->ranks);
    if (info->has_displs && info->send_per_rank)
        add_rows(&layout, BUFFER_SEND);
    if (info->has_displs && info->recv_per_rank)
        add_rows(&layout, BUFFER_RECV);
    return layout;
}

void layout_clear(Layout *layout)
{
    g_free(layout->counts);
    g_free(layout->offsets);
    for (BufferRole role = 0; role < N_BUFFERS; role++)
        g_clear_pointer(&layout->rows[role], g_array_unref);
}

static const BlockRow *row_of(const GArray *rows, int rank)
{
    return &g_array_index(rows, BlockRow, rank % rows->len);
}

gint64 layout_block_start(const Layout *layout, int rank)
{
    return layout->offsets ? layout->offsets[rank] : rank * layout->call->count;
}

gint64 layout_block_length(const Layout *layout, int rank)
{
    return layout->counts ? layout->counts[rank] : layout->call->count;
}

BufferRole layout_in_place(const Layout *layout, int rank)
{
    const Case *call = layout->call;
    const CollCollectiveInfo *info = layout->info;
    if (!call->in_place || !info->has_in_place || (info->rooted && rank != call->root))
        return N_BUFFERS;
    return info->only_root_sends ? BUFFER_RECV : BUFFER_SEND;
}

gint64 layout_elements(const Layout *layout, int rank, BufferRole role)
{
    const CollCollectiveInfo *info = layout->info;
    BufferRole replaced = layout_in_place(layout, rank);
    gboolean is_root = rank == layout->call->root;
    const gboolean used[N_BUFFERS] = {info->has_in_place && (is_root || !info->only_root_sends),
                                      info->has_data && (is_root || !info->only_root_receives),
                                      info->has_total};
    if (!used[role] || role == replaced)
        return BUFFER_UNUSED;
    if (layout->rows[role])
        return row_of(layout->rows[role], rank)->elements;
    gboolean holds_input = role == (replaced == BUFFER_SEND ? BUFFER_RECV : BUFFER_SEND);
    if ((holds_input && info->send_per_rank) || (role == BUFFER_RECV && info->recv_per_rank))
        return layout->all_blocks;
    return layout_block_length(layout, rank);
}

const BlockRow *layout_row(const Layout *layout, int rank, BufferRole role)
{
    if (!layout->rows[role] || layout_elements(layout, rank, role) == BUFFER_UNUSED)
        return NULL;
    return row_of(layout->rows[role], rank);
}

LayoutCounts layout_counts(const Layout *layout, int rank, BufferRole role)
{
    if (!layout->info->has_displs)
        return (LayoutCounts){layout->call->count, layout->counts, NULL};
    const BlockRow *row = layout_row(layout, rank, role);
    return row ? (LayoutCounts){0, row->counts, row->displs}
               : (LayoutCounts){MAX(layout_elements(layout, rank, role), 0), NULL, NULL};
}

const char *layout_unmet_by_mpi(const Case *call)
{
    enum { WIDEST_GAP = 3 };
    if (!coll_collectives[call->collective].has_displs ||
        (call->count + WIDEST_GAP) * call->ranks <= G_MAXINT)
        return NULL;
    Layout layout = layout_of(call);
    gboolean fits = TRUE;
    for (BufferRole role = 0; role < N_BUFFERS; role++)
        for (guint i = 0; layout.rows[role] && i < layout.rows[role]->len; i++)
            fits &= row_of(layout.rows[role], (int)i)->fits_int;
    layout_clear(&layout);
    return fits ? NULL : "displacements of at most 2147483647 elements";
}
