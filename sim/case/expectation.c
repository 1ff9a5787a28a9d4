#include "sim/case/expectation.h"

static BufferRole input_role(const Layout *layout, int rank)
{
    return layout_in_place(layout, rank) == BUFFER_SEND ? BUFFER_RECV : BUFFER_SEND;
}

/* Where the input of an alltoallv's or a scatterv's `sender` starts among all inputs. */
static gint64 first_position(const Layout *layout, int sender)
{
    return layout->info->rooted ? 0 : (gint64)((guint64)sender * (guint64)layout->all_blocks);
}

static gint64 position_sent(const Layout *layout, int sender, int receiver)
{
    if (!layout->info->send_per_rank)
        return layout_block_start(layout, sender);
    const BlockRow *row = layout_row(layout, sender, input_role(layout, sender));
    return (gint64)((guint64)first_position(layout, sender) + block_row_start(row, receiver));
}

static Span v_input(const Layout *layout, int rank)
{
    Span span = {input_role(layout, rank), .first_rank = rank, .last_rank = rank};
    const BlockRow *row = layout_row(layout, rank, span.role);
    if (layout->info->send_per_rank) {
        span.length = row ? row->elements : 0;
        span.position = first_position(layout, rank);
    } else {
        span.start = row ? block_row_start(row, rank) : 0;
        span.length = layout_block_length(layout, rank);
        span.position = layout_block_start(layout, rank);
    }
    return span;
}

static gboolean gap_at(const BlockRow *row, int index, Span *span)
{
    if (!row || (guint)index >= row->gaps->len)
        return FALSE;
    BlockGap gap = g_array_index(row->gaps, BlockGap, index);
    *span = (Span){BUFFER_RECV, gap.start, .length = gap.length};
    return TRUE;
}

static gboolean gaps_hold_input(const Layout *layout, int rank)
{
    return layout->info->send_per_rank && input_role(layout, rank) == BUFFER_RECV;
}

static gboolean v_output(const Layout *layout, int rank, int index, Span *span)
{
    const BlockRow *row = layout_row(layout, rank, BUFFER_RECV);
    int ranks = layout->call->ranks;
    *span = (Span){BUFFER_RECV, .length = layout_elements(layout, rank, BUFFER_RECV)};
    if (span->length == BUFFER_UNUSED)
        return FALSE;
    if (!row)
        span->position = position_sent(layout, layout->call->root, rank);
    if (!row || (!row->starts && !layout->info->send_per_rank))
        return index == 0;
    if (index < ranks) {
        *span = (Span){BUFFER_RECV, block_row_start(row, index), row->counts[index],
                       .position = position_sent(layout, index, rank)};
        return TRUE;
    }
    if (!gaps_hold_input(layout, rank) || !gap_at(row, index - ranks, span))
        return FALSE;
    span->position = (gint64)((guint64)first_position(layout, rank) + span->start);
    return TRUE;
}

gboolean expectation_gap(const Layout *layout, int rank, int index, Span *span)
{
    return !gaps_hold_input(layout, rank) &&
           gap_at(layout_row(layout, rank, BUFFER_RECV), index, span);
}

Span expectation_input(const Layout *layout, int rank)
{
    const CollCollectiveInfo *info = layout->info;
    if (info->has_displs)
        return v_input(layout, rank);
    gint64 length = info->send_per_rank ? layout->all_blocks : layout_block_length(layout, rank);
    Span span = {BUFFER_SEND, 0, length, 0, rank, rank};
    if (!info->has_data || (info->only_root_sends && rank != layout->call->root))
        span.length = 0;
    else if (!info->only_root_sends && !info->reduces)
        span.position = info->send_per_rank ? (gint64)((guint64)rank * (guint64)length)
                                            : layout_block_start(layout, rank);

    if (layout_elements(layout, rank, BUFFER_SEND) == BUFFER_UNUSED) {
        span.role = BUFFER_RECV;
        if (info->recv_per_rank && !info->send_per_rank)
            span.start = span.position;
    }
    return span;
}

gboolean expectation_output(const Layout *layout, int rank, int index, Span *span)
{
    const CollCollectiveInfo *info = layout->info;
    if (info->has_displs)
        return v_output(layout, rank, index, span);
    *span = (Span){BUFFER_TOTAL,
                   0,
                   layout_block_length(layout, rank),
                   info->send_per_rank ? layout_block_start(layout, rank) : 0,
                   0,
                   layout->call->ranks - 1};
    if (info->has_total && index-- == 0)
        return TRUE;
    span->role = BUFFER_RECV;
    if (info->prefix != COLL_NO_PREFIX)
        span->last_rank = info->prefix == COLL_INCLUSIVE ? rank : rank - 1;
    if (span->last_rank < 0 || layout_elements(layout, rank, BUFFER_RECV) == BUFFER_UNUSED)
        return FALSE;
    if (info->recv_per_rank && info->send_per_rank) {
        span->start = index * span->length;
        span->position = (gint64)((guint64)index * layout->all_blocks + span->position);
        return index < layout->call->ranks;
    }
    if (info->recv_per_rank)
        span->length = layout->all_blocks;
    return index == 0;
}

BufferRole expectation_agreed_buffer(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    if (info->has_total)
        return BUFFER_TOTAL;
    gboolean differs = info->only_root_receives || info->prefix || info->send_per_rank;
    return info->reduces && !differs ? BUFFER_RECV : N_BUFFERS;
}

char *expectation_describe_position(const Layout *layout, gint64 position)
{
    const Case *call = layout->call;
    gint64 length = MAX(layout->info->send_per_rank ? layout->all_blocks : call->count, 1);
    gint64 rank = layout->info->only_root_sends ? call->root : position / length;
    gint64 element = position % length;
    for (int i = 0; layout->offsets && !layout->info->send_per_rank && i < call->ranks; i++)
        if (layout->offsets[i] <= position)
            rank = i, element = position - layout->offsets[i];
    return g_strdup_printf("element %" G_GINT64_FORMAT " of rank %" G_GINT64_FORMAT "'s input",
                           element, rank);
}

const char *expectation_buffer_name(const Case *call, BufferRole role)
{
    static const char *const names[N_BUFFERS] = {"send buffer", "receive buffer", "total buffer"};
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    return info->has_data && !info->has_in_place ? "broadcast buffer" : names[role];
}
