#include "sim/case/layout.h"

Layout layout_of(const Case *call)
{
    Layout layout = {call, &coll_collectives[call->collective], NULL, NULL, 0};
    if (layout.info->has_counts) {
        layout.counts = g_new(int, call->ranks);
        layout.offsets = g_new0(int64_t, call->ranks + 1);
        for (int rank = 0; rank < call->ranks; rank++) {
            layout.counts[rank] = (int)case_block_count(call, rank);
            layout.offsets[rank + 1] = layout.offsets[rank] + layout.counts[rank];
        }
    }
    layout.all_blocks = layout_block_start(&layout, call->ranks);
    return layout;
}

void layout_clear(Layout *layout)
{
    g_free(layout->counts);
    g_free(layout->offsets);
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
    gboolean holds_input = role == (replaced == BUFFER_SEND ? BUFFER_RECV : BUFFER_SEND);
    if ((holds_input && info->send_per_rank) || (role == BUFFER_RECV && info->recv_per_rank))
        return layout->all_blocks;
    return layout_block_length(layout, rank);
}
