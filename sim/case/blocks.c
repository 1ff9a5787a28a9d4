#include "sim/case/blocks.h"

#include <stdlib.h>

/* Lengths in quarters of the count, by rank. The periods are odd, so that they do not line up with
 * the halving algorithms' groups. */
typedef struct {
    int period;
    int quarters[7];
    gboolean has_gaps;
    enum { IN_ORDER, BACKWARDS, INTERLEAVED } order;
} BlockKind;

static const BlockKind kinds[CASE_BLOCKS_LISTED + 1] = {
    [CASE_BLOCKS_EQUAL] = {1, {4}},
    [CASE_BLOCKS_UNEVEN] = {7, {4, 1, 3, 2, 4, 3, 1}},
    [CASE_BLOCKS_SPARSE] = {5, {4, 0, 0, 4, 0}},
    [CASE_BLOCKS_STRIDED] = {3, {4, 4, 4}, .has_gaps = TRUE},
    [CASE_BLOCKS_REVERSED] = {1, {4}, .order = BACKWARDS},
    [CASE_BLOCKS_GAPS] = {7, {1, 4, 2, 3, 1, 4, 2}, .has_gaps = TRUE},
    [CASE_BLOCKS_SHUFFLED] = {7, {0, 4, 2, 1, 0, 3, 4}, .has_gaps = TRUE, .order = INTERLEAVED},
};

/* Among shuffled blocks, such a rank of an alltoallv neither sends nor receives. */
enum { IDLE_RANK = 3 };

int blocks_n_kinds(CollCollective collective)
{
    const CollCollectiveInfo *info = &coll_collectives[collective];
    return info->has_displs ? CASE_N_BLOCKS : info->has_counts ? CASE_N_PACKED_BLOCKS : 1;
}

static gboolean has_pairs(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    return info->send_per_rank && info->recv_per_rank;
}

static int length_at(const Case *call, gint64 index)
{
    const BlockKind *kind = &kinds[call->blocks];
    return (int)((call->count * kind->quarters[index % kind->period] + 3) / 4);
}

static int *listed_counts(const Case *call, gsize length)
{
    int *counts = g_new(int, length);
    char *text = (char *)call->listed_counts;
    for (gsize i = 0; i < length; i++)
        counts[i] = (int)strtol(text, &text, 10);
    return counts;
}

int *blocks_counts(const Case *call)
{
    if (call->blocks == CASE_BLOCKS_LISTED)
        return listed_counts(call, call->ranks);
    int *counts = g_new(int, call->ranks);
    for (int rank = 0; rank < call->ranks; rank++)
        counts[rank] = length_at(call, rank);
    return counts;
}

/* In place, MPI has both ranks of a pair send the same amount. */
static int length_between(const Case *call, const int *matrix, int from, int to)
{
    int period = kinds[call->blocks].period;
    if (matrix)
        return matrix[(gsize)from * call->ranks + to];
    if (call->blocks == CASE_BLOCKS_SHUFFLED &&
        (from % period == IDLE_RANK || to % period == IDLE_RANK))
        return 0;
    return length_at(call, (gint64)from * (call->in_place ? 1 : 3) + to);
}

static int *counts_of_pairs(const Case *call, const int *matrix, int rank, gboolean sent)
{
    int *counts = g_new(int, call->ranks);
    for (int peer = 0; peer < call->ranks; peer++)
        counts[peer] = length_between(call, matrix, sent ? rank : peer, sent ? peer : rank);
    return counts;
}

/* Whose block is at `place` in the buffer. Interleaved, every other rank comes first, from the last
 * down, and then the rest. */
static int rank_at(const BlockKind *kind, int ranks, int variant, int place)
{
    int falling = (ranks + 1) / 2;
    if (kind->order == INTERLEAVED)
        place = place < falling ? ranks - 1 - 2 * place : 2 * (place - falling) + ranks % 2;
    return kind->order == BACKWARDS     ? ranks - 1 - place
           : kind->order == INTERLEAVED ? (place + variant) % ranks
                                        : place;
}

static void add_gap(BlockRow *row, gint64 length)
{
    g_array_append_val(row->gaps, ((BlockGap){row->elements, length}));
    row->elements += length;
}

/* Ranks, and the two buffers of one rank, place the same blocks in different `variant`s. An empty
 * block that is out of order keeps the displacement 0, as programs often leave it. */
static void place_blocks(const BlockKind *kind, int ranks, int variant, BlockRow *row)
{
    row->starts = g_new0(int64_t, (guint)ranks);
    row->elements = 0;
    for (int place = 0; place < ranks; place++) {
        int rank = rank_at(kind, ranks, variant, place);
        if (row->counts[rank] == 0 && kind->order == INTERLEAVED)
            continue;
        if (kind->has_gaps && (place > 0 || variant % 2 == 0))
            add_gap(row, 1 + (variant + (kind->period > 3 ? place : 0)) % 3);
        row->starts[rank] = row->elements;
        row->elements += row->counts[rank];
    }
}

static BlockRow row_new(const Case *call, int *counts, int variant)
{
    const BlockKind *kind = &kinds[call->blocks];
    int ranks = call->ranks;
    BlockRow row = {counts, g_new(int, (guint)ranks), g_new0(int64_t, ranks + 1),
                    .gaps = g_array_new(FALSE, FALSE, sizeof(BlockGap)), .fits_int = TRUE};
    for (int rank = 0; rank < ranks; rank++)
        row.offsets[rank + 1] = row.offsets[rank] + counts[rank];
    row.elements = row.offsets[ranks];
    if (kind->has_gaps || kind->order != IN_ORDER)
        place_blocks(kind, ranks, variant, &row);
    for (int rank = 0; rank < ranks; rank++) {
        row.fits_int &= block_row_start(&row, rank) <= G_MAXINT;
        row.displs[rank] = (int)MIN(block_row_start(&row, rank), G_MAXINT);
    }
    return row;
}

static void row_clear(gpointer data)
{
    BlockRow *row = data;
    g_free(row->counts);
    g_free(row->displs);
    g_free(row->offsets);
    g_free(row->starts);
    g_array_unref(row->gaps);
}

GArray *blocks_rows(const Case *call, gboolean sent)
{
    const BlockKind *kind = &kinds[call->blocks];
    gboolean pairs = has_pairs(call), rooted = coll_collectives[call->collective].rooted;
    g_autofree int *matrix = pairs && call->blocks == CASE_BLOCKS_LISTED
                                 ? listed_counts(call, (gsize)call->ranks * call->ranks)
                                 : NULL;
    int n_rows = matrix ? call->ranks : pairs || (kind->has_gaps && !rooted) ? kind->period : 1;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(BlockRow));
    g_array_set_clear_func(rows, row_clear);
    for (int rank = 0; rank < MIN(n_rows, call->ranks); rank++) {
        int *counts = pairs ? counts_of_pairs(call, matrix, rank, sent) : blocks_counts(call);
        BlockRow row = row_new(call, counts, rank + call->root + sent);
        g_array_append_val(rows, row);
    }
    return rows;
}

gint64 blocks_decisive_bytes(const Case *call)
{
    if (call->collective != COLL_ALLGATHERV || call->blocks == CASE_BLOCKS_EQUAL)
        return case_bytes(call);
    g_autofree int *counts = blocks_counts(call);
    gint64 total = 0;
    for (int rank = 0; rank < call->ranks; rank++)
        total += counts[rank];
    return total * case_types[call->type].size / call->ranks;
}
