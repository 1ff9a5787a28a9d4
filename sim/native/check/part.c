#include "sim/native/check/part.h"

/* The elements that `from` sends for the block `to`. */
static gint64 block_elements(const LiveCall *call, int from, int to)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    /* Only in place must two ranks send each other the same amount. */
    int turn =
        (info->recv_per_rank ? from : 0) + (info->send_per_rank ? to : 0) +
        (info->recv_per_rank && info->send_per_rank && from < to && !call->traits[TRAIT_IN_PLACE]);
    switch (call->traits[TRAIT_BLOCKS]) {
    case BLOCKS_EQUAL:
        return call->count;
    case BLOCKS_SPARSE:
        return turn % 2 ? 0 : call->count;
    default:
        return call->count + (gint64)(turn % 3) * (call->count / 2 + 1);
    }
}

static int side_type(const LiveCall *call, int rank, SideName name)
{
    const gboolean uses_type[N_MIXES] = {TRUE, name == SIDE_SEND, name == SIDE_RECV, rank % 2 == 0};
    return uses_type[call->traits[TRAIT_MIX]] ? call->traits[TRAIT_TYPE] : TYPE_WORD;
}

static gint64 buffer_bytes(int type, gint64 elements)
{
    return (gint64)2 * GUARD_BYTES + elements * live_types[type].extent;
}

static Side lay_out(const LiveCall *call, int rank, SideName name)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    Side side = {side_type(call, rank, name), .counts = g_new(int, call->ranks),
                 .displs = g_new(int, call->ranks)};
    int scale = live_types[call->traits[TRAIT_TYPE]].words / live_types[side.type].words;
    gboolean scattered = call->traits[TRAIT_BLOCKS] == BLOCKS_SCATTERED;
    int end = 0;
    for (int i = 0; i < call->ranks; i++) {
        int peer = scattered ? call->ranks - 1 - i : i;
        /* reduce_scatter's `counts` are those of the blocks that a rank sends. */
        gboolean sends = name == SIDE_SEND || info->reduces;
        side.counts[peer] =
            scale * (int)block_elements(call, sends ? rank : peer, sends ? peer : rank);
        side.displs[peer] = end + scattered * scale;
        end = side.displs[peer] + side.counts[peer];
    }
    side.count = side.counts[rank];
    gboolean all_blocks = name == SIDE_SEND
                              ? info->send_per_rank
                              : info->recv_per_rank || (info->reduces && info->send_per_rank &&
                                                        call->traits[TRAIT_IN_PLACE]);
    side.bytes = buffer_bytes(side.type, all_blocks ? end : side.count);
    return side;
}

/* `peer`'s block of a side, or with a negative `peer` the one block that the side has. */
static WordRun run_at(const Part *part, RunKind kind, SideName name, int peer)
{
    const Side *side = &part->sides[name];
    gint64 words = live_types[side->type].words;
    return (WordRun){kind, name, peer < 0 ? 0 : words * side->displs[peer],
                     .length = words * (peer < 0 ? side->count : side->counts[peer])};
}

static void add_run(Part *part, WordRun run, int first, int last, int block)
{
    run.first = first;
    run.last = last;
    run.block = block;
    if (run.length > 0)
        g_array_append_val(part->runs, run);
}

static void add_inputs(Part *part, const LiveCall *call, int rank)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    SideName name = part->sides[SIDE_SEND].in_place || !info->has_in_place ? SIDE_RECV : SIDE_SEND;
    if (!info->send_per_rank) {
        int place = name == SIDE_RECV && info->recv_per_rank ? rank : -1;
        add_run(part, run_at(part, RUN_INPUT, name, place), rank, rank, 0);
    }
    for (int block = 0; info->send_per_rank && block < call->ranks; block++)
        add_run(part, run_at(part, RUN_INPUT, name, block), rank, rank, block);
}

static void add_results(Part *part, const LiveCall *call, int rank)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    int block = info->send_per_rank ? rank : 0, root = live_call_root(call);
    WordRun whole = run_at(part, RUN_RESULT, SIDE_RECV, -1);
    if (info->recv_per_rank) {
        for (int from = 0; from < call->ranks; from++)
            add_run(part, run_at(part, RUN_RESULT, SIDE_RECV, from), from, from, block);
    } else if (!info->reduces) {
        add_run(part, whole, root, root, block);
    } else {
        int last = info->prefix ? rank - (info->prefix == COLL_EXCLUSIVE) : call->ranks - 1;
        whole.kind = last < 0 ? RUN_UNDEFINED : RUN_RESULT;
        add_run(part, whole, 0, last, block);
    }
    if (info->reduces && info->send_per_rank && part->sides[SIDE_SEND].in_place) {
        WordRun final = run_at(part, RUN_INPUT, SIDE_RECV, call->ranks - 1);
        WordRun rest = {RUN_UNDEFINED, SIDE_RECV, whole.length,
                        .length = final.start + final.length - whole.length};
        add_run(part, rest, 0, -1, 0);
    }
}

Part part_of(const LiveCall *call, int rank)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    Part part = {{lay_out(call, rank, SIDE_SEND), lay_out(call, rank, SIDE_RECV)},
                 g_array_new(FALSE, FALSE, sizeof(WordRun))};
    gboolean is_root = rank == live_call_root(call);
    const gboolean used[N_SIDES] = {is_root || !info->only_root_sends,
                                    is_root || !info->only_root_receives};
    if (call->traits[TRAIT_IN_PLACE] && (is_root || !info->rooted))
        part.sides[info->only_root_sends ? SIDE_RECV : SIDE_SEND].in_place = TRUE;
    for (SideName name = 0; name < N_SIDES; name++)
        part.sides[name].nonsense =
            call->traits[TRAIT_NONSENSE] && (!used[name] || part.sides[name].in_place);
    if (used[SIDE_SEND])
        add_inputs(&part, call, rank);
    if (used[SIDE_RECV] && !part.sides[SIDE_RECV].in_place)
        add_results(&part, call, rank);
    return part;
}

void part_clear(Part *part)
{
    for (SideName name = 0; name < N_SIDES; name++) {
        g_free(part->sides[name].counts);
        g_free(part->sides[name].displs);
    }
    g_array_unref(part->runs);
}

gint64 part_largest_buffer(const LiveCall *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    gint64 block = call->traits[TRAIT_BLOCKS] ? (gint64)2 * call->count + 3 : call->count;
    return buffer_bytes(call->traits[TRAIT_TYPE],
                        block * (info->send_per_rank || info->recv_per_rank ? call->ranks : 1));
}

guint64 part_value_limit(const LiveCall *call)
{
    int type = call->traits[TRAIT_TYPE];
    if (type == TYPE_INT || type == TYPE_DOUBLE)
        return G_MAXINT / call->ranks;
    /* Some libraries compare unsigned words as signed ones, which is no fault of a collective. */
    if (call->traits[TRAIT_OP] >= OP_COMMUTATIVE || !coll_collectives[call->collective].reduces)
        return 0;
    return type == TYPE_BYTE ? MAX(G_MAXINT8 / call->ranks, 2) : G_MAXINT64 / call->ranks;
}
