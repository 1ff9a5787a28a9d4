#include "sim/engines/runtime/collective.h"

#include "algorithms/call.h"
#include "sim/engines/runtime/handles.h"
#include "sim/engines/runtime/type_builder.h"

/* Those that move data cut it only between blocks, since ranks may differ in their datatypes. A
 * later row wins if a block has its `from_bytes` and the algorithm applies. */
static const struct {
    CollCollective collective;
    const char *algorithm;
    gint64 from_bytes;
} rules[] = {
    {COLL_ALLGATHER, "bruck", 0},
    {COLL_ALLGATHER, "ring", 32 << 10},
    {COLL_ALLGATHERV, "sparbit", 0},
    {COLL_ALLGATHERV, "ring", 32 << 10},
    {COLL_ALLREDUCE, "recursive_doubling", 0},
    {COLL_ALLREDUCE, "rabenseifner", 32 << 10},
    {COLL_ALLTOALL, "modified_bruck", 0},
    {COLL_ALLTOALL, "pairwise", 512},
    {COLL_ALLTOALLV, "basic_inplace", 0},
    {COLL_BARRIER, "bruck", 0},
    {COLL_BCAST, "binomial", 0},
    {COLL_EXSCAN, "recursive_doubling", 0},
    {COLL_GATHER, "binomial", 0},
    {COLL_GATHERV, "linear_nb", 0},
    {COLL_REDUCE, "in-order_binary", 0},
    {COLL_REDUCE, "binomial", 0},
    {COLL_REDUCE_SCATTER, "non-overlapping:reduce=in-order_binary", 0},
    {COLL_REDUCE_SCATTER, "recursive_halving", 0},
    {COLL_REDUCE_SCATTER_BLOCK, "basic_linear:reduce=in-order_binary", 0},
    {COLL_REDUCE_SCATTER_BLOCK, "recursive_halving", 0},
    {COLL_SCAN, "recursive_doubling", 0},
    {COLL_SCATTER, "binomial", 0},
    {COLL_SCATTERV, "linear_nb", 0},
};

/* The tag of a call's messages holds its place among the communicator's calls, and its kind. */
enum { KINDS_OF_CALL = 2 * COLL_N_COLLECTIVES, MOST_CALLS = G_MAXINT / KINDS_OF_CALL };

/* Scratch in the layout of a type would be this many times its data. */
enum { SPARSEST_SCRATCH = 1024 };

typedef struct RunningCollective {
    Communicator comm;
    CollectiveCall arguments;
    const CollCollectiveInfo *info;
    int send_blocks, receive_blocks; /* 0 where MPI ignores that side */
} RunningCollective;

/* Parsed outside the rank, whose allocations the observer would see. */
static const CollChoice *choice_of_rule(size_t rule)
{
    static const CollChoice *parsed[G_N_ELEMENTS(rules)];
    if (!parsed[rule]) {
        char message[COLL_MESSAGE_SIZE];
        int rank = runtime.running;
        runtime.running = -1;
        parsed[rule] = coll_choice_parse(rules[rule].collective, rules[rule].algorithm, message);
        runtime.running = rank;
        if (!parsed[rule])
            runtime_stop(RUN_UNSUPPORTED, "called a collective that cannot run: %s", message);
    }
    return parsed[rule];
}

static void run_in_catalogue(const RunningCollective *running, CollCall call)
{
    const CollectiveCall *arguments = &running->arguments;
    CollShape shape = {running->comm.group->size, call.count, call.type ? call.type->size : 0,
                       !running->info->reduces || arguments->op->commutative,
                       .equal_blocks = !call.counts};
    const CollChoice *choice = NULL;
    for (size_t rule = 0; rule < G_N_ELEMENTS(rules); rule++)
        if (rules[rule].collective == arguments->collective &&
            shape.count * shape.element_bytes >= rules[rule].from_bytes &&
            !coll_choice_unmet(choice_of_rule(rule), &shape))
            choice = choice_of_rule(rule);
    /* The catalogue would cut a message after INT_MAX elements, which differ between ranks. */
    if (running->info->has_data && !running->info->reduces && !running->info->has_displs &&
        call.count * shape.ranks > G_MAXINT) {
        call.type = datatype_repeated(call.type, 0, call.count, call.type->extent);
        ((Datatype *)call.type)->is_committed = TRUE;
        call.count = 1;
    }
    call.op = arguments->op;
    call.root = arguments->root;
    call.comm = running->comm.handle;
    if (!choice || coll_run(choice, &call) != MPI_SUCCESS)
        runtime_stop(RUN_UNSUPPORTED, "called %s with more data than this engine holds",
                     arguments->call.name);
}

static gint64 count_of(const Side *side, int block)
{
    return side->counts.width ? number_at(side->counts, block) : side->count;
}

static void run_reduction(const RunningCollective *running)
{
    const Side *receive = &running->arguments.receive;
    int size = running->comm.group->size;
    CollCall call = {.send = running->arguments.send.buffer,
                     .recv = receive->buffer,
                     .count = receive->count,
                     .type = receive->type};
    g_autofree int *counts = running->info->has_counts ? g_new(int, size) : NULL;
    for (int rank = 0; counts && rank < size; rank++) {
        call.count = MAX(call.count, count_of(receive, rank));
        if (call.count > G_MAXINT)
            runtime_stop(RUN_UNSUPPORTED, "called %s with a block of more than %d elements",
                         running->arguments.call.name, G_MAXINT);
        counts[rank] = (int)count_of(receive, rank);
    }
    call.counts = counts;
    run_in_catalogue(running, call);
}

/* Room for `count` elements. Free `block` with MPI_Free_mem(). */
static void *new_scratch(MPI_Datatype type, gint64 count, void **block)
{
    ByteSpan span = datatype_span(type, 0, datatype_product(count, type->size));
    if (MPI_Alloc_mem(span.high - span.low, MPI_INFO_NULL, block) != MPI_SUCCESS)
        runtime_stop(RUN_UNSUPPORTED, "called a collective with more data than this engine holds");
    return buffer_at(*block, -span.low);
}

static gboolean are_alike(const Side *one, const Side *other)
{
    SignatureDifference unused;
    return one->type->map == other->type->map ||
           (one->type->is_plain && other->type->is_plain &&
            !datatype_signatures_differ(one->type, other->type, one->count * one->type->size,
                                        &unused));
}

/* The catalogue has one datatype for both buffers and for its scratch. It is that of the larger
 * buffer, unless elements of that would overlap or be far apart. */
static Side working_layout(const RunningCollective *running)
{
    const CollectiveCall *arguments = &running->arguments;
    Side side =
        running->send_blocks > running->receive_blocks ? arguments->send : arguments->receive;
    MPI_Datatype type = side.type;
    if (type->size > 0 &&
        (type->extent < type->true_extent || type->extent / SPARSEST_SCRATCH > type->size))
        return (Side){.count = side.count * type->size, .type = MPI_PACKED};
    return side;
}

/* A buffer in another layout than the working one is copied through scratch. */
static void run_equal_blocks(const RunningCollective *running)
{
    MpiCall site = running->arguments.call;
    const Side *send = &running->arguments.send, *receive = &running->arguments.receive;
    gint64 sends = running->send_blocks, receives = running->receive_blocks;
    Side work = working_layout(running);
    CollCall call = {
        .send = send->buffer, .recv = receive->buffer, .count = work.count, .type = work.type};
    void *send_scratch = NULL, *receive_scratch = NULL;
    if (work.count == 0 || work.type->size == 0)
        return;
    if (sends > 0 && !are_alike(send, &work)) {
        void *staged = new_scratch(work.type, sends * work.count, &send_scratch);
        requests_copy(site, staged, sends * work.count, work.type, send->buffer,
                      sends * send->count, send->type);
        call.send = staged;
    }
    if (receives > 0 && !are_alike(receive, &work))
        call.recv = new_scratch(work.type, receives * work.count, &receive_scratch);
    if (receive_scratch && send->buffer == MPI_IN_PLACE)
        requests_copy(site, call.recv, receives * work.count, work.type, receive->buffer,
                      receives * receive->count, receive->type);
    run_in_catalogue(running, call);
    if (receive_scratch) {
        requests_copy(site, receive->buffer, receives * receive->count, receive->type, call.recv,
                      receives * work.count, work.type);
        MPI_Free_mem(receive_scratch);
    }
    if (send_scratch)
        MPI_Free_mem(send_scratch);
}

/* One block of a side, as a side with that block alone. */
static Side block_of(const Side *side, int block)
{
    if (!side->places.width)
        return *side;
    MPI_Datatype type = side->types ? side->types[block] : side->type;
    gint64 place = number_at(side->places, block), count = count_of(side, block);
    return (Side){buffer_at(side->buffer, side->types ? place : place * type->extent), count,
                  .type = count > 0 ? type : MPI_BYTE};
}

/* An alltoallw. In step s, each rank deals with the one whose rank adds up with its own to s. Both
 * blocks of a pair then move at once, which also works in place. */
static void exchange_in_pairs(const RunningCollective *running)
{
    const CollectiveCall *arguments = &running->arguments;
    MPI_Comm comm = running->comm.handle;
    int size = running->comm.group->size, rank = running->comm.rank;
    for (int step = 0; step < size; step++) {
        int peer = (step - rank + size) % size;
        Side in = block_of(&arguments->receive, peer);
        if (running->send_blocks > 0) {
            Side out = block_of(&arguments->send, peer);
            MPI_Sendrecv_c(out.buffer, out.count, out.type, peer, 0, in.buffer, in.count, in.type,
                           peer, 0, comm, MPI_STATUS_IGNORE);
        } else if (peer != rank) {
            MPI_Sendrecv_replace_c(in.buffer, in.count, in.type, peer, 0, peer, 0, comm,
                                   MPI_STATUS_IGNORE);
        }
    }
}

/* `room` holds 2 ranks + 1 numbers. NULL for a side that MPI ignores. */
static const CollSide *list_blocks(const Side *side, int blocks, int64_t *room, CollSide *listed)
{
    *listed = (CollSide){side->type, .count = side->count};
    if (blocks == 0 || !side->places.width)
        return blocks > 0 ? listed : NULL;
    int64_t *starts = room + blocks + 1;
    room[0] = 0;
    for (int block = 0; block < blocks; block++) {
        room[block + 1] = room[block] + count_of(side, block);
        starts[block] = number_at(side->places, block);
    }
    listed->blocks = coll_blocks_at(room, blocks);
    listed->blocks.starts = starts;
    return listed;
}

/* Only an allgatherv's rules go by a size, the mean block, as only its ranks all know one. */
static void run_placed_blocks(const RunningCollective *running)
{
    const CollectiveCall *arguments = &running->arguments;
    int sends = running->send_blocks, receives = running->receive_blocks;
    g_autofree int64_t *send_room = g_new(int64_t, 2 * (gsize)sends + 1);
    g_autofree int64_t *receive_room = g_new(int64_t, 2 * (gsize)receives + 1);
    CollSide sent, received;
    CollCall call = {.send = arguments->send.buffer,
                     .recv = arguments->receive.buffer,
                     .type = MPI_BYTE,
                     .sent = list_blocks(&arguments->send, sends, send_room, &sent),
                     .received =
                         list_blocks(&arguments->receive, receives, receive_room, &received)};
    if (arguments->collective == COLL_ALLGATHERV)
        call.count = received.blocks.total * received.type->size / running->comm.group->size;
    run_in_catalogue(running, call);
}

static void run(void *data)
{
    RunningCollective *running = data;
    const CollectiveCall *arguments = &running->arguments;
    const Side *receive = &arguments->receive;
    if (arguments->has_types)
        exchange_in_pairs(running);
    else if (running->info->has_displs)
        run_placed_blocks(running);
    else if (running->info->reduces)
        run_reduction(running);
    else if (running->info->has_send_type)
        run_equal_blocks(running);
    else
        run_in_catalogue(
            running,
            (CollCall){.recv = receive->buffer, .count = receive->count, .type = receive->type});
    running->comm.older = runtime.spare_collectives;
    runtime.spare_collectives = &running->comm;
}

/* Returns the bytes of all its blocks. */
static gint64 require_side(MpiCall call, const Side *side, int blocks, int ranks)
{
    int listed = side->counts.width && blocks > 0 ? ranks : 0;
    require_array(call, side->counts.entries, listed, side->counts.width);
    require_array(call, side->places.entries, side->places.width ? listed : 0, side->places.width);
    if (blocks > 0 && side->buffer == MPI_IN_PLACE)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with MPI_IN_PLACE where that is not allowed",
                     call.name);
    gint64 bytes = 0;
    for (int block = 0; block < (listed ? listed : MIN(blocks, 1)); block++) {
        gint64 count = count_of(side, block);
        if (side->types && count == 0)
            continue;
        MPI_Datatype type = side->types ? side->types[block] : side->type;
        /* Blocks that have places are checked as messages. */
        require_buffer(call.name, listed ? side : side->buffer, count, type);
        bytes += datatype_product(datatype_product(count, type->size), listed ? 1 : blocks);
    }
    return bytes;
}

static void count_blocks(RunningCollective *running)
{
    const CollectiveCall *arguments = &running->arguments;
    const CollCollectiveInfo *info = running->info;
    int size = running->comm.group->size;
    gboolean is_root = running->comm.rank == arguments->root;
    gboolean sends = info->has_in_place && (is_root || !info->only_root_sends);
    gboolean receives = info->has_data && (is_root || !info->only_root_receives);
    if (info->has_in_place && info->only_root_sends)
        receives = !(is_root && arguments->receive.buffer == MPI_IN_PLACE);
    else if (receives && arguments->send.buffer == MPI_IN_PLACE)
        sends = FALSE;
    if (info->prefix == COLL_EXCLUSIVE && running->comm.rank == 0 && sends)
        receives = FALSE;
    running->send_blocks = !sends ? 0 : info->send_per_rank ? size : 1;
    running->receive_blocks = !receives ? 0 : info->recv_per_rank ? size : 1;
}

static void require_arguments(const RunningCollective *running)
{
    const CollectiveCall *arguments = &running->arguments;
    const Side *send = &arguments->send, *receive = &arguments->receive;
    const char *name = arguments->call.name;
    int size = running->comm.group->size;
    if (running->info->rooted && (arguments->root < 0 || arguments->root >= size))
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the root %d, but the ranks are 0 to %d",
                     name, arguments->root, size - 1);
    if (running->info->reduces)
        require_op(name, arguments->op);
    gint64 sent = require_side(arguments->call, send, running->send_blocks, size);
    gint64 received = require_side(arguments->call, receive, running->receive_blocks, size);
    if (running->send_blocks == 0 || running->receive_blocks == 0 || arguments->has_types)
        return;
    if (send->buffer == receive->buffer && send->type == receive->type && sent > 0 &&
        !running->info->has_displs)
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called %s with one buffer to send and to receive, which needs MPI_IN_PLACE",
                     name);
    sent = count_of(send, running->comm.rank) * send->type->size;
    received = count_of(receive, running->comm.rank) * receive->type->size;
    if (running->info->has_send_type && sent != received)
        runtime_stop(sent > received ? RUN_TRUNCATION : RUN_BAD_ARGUMENT,
                     "called %s to send blocks of %" G_GINT64_FORMAT
                     " bytes, but to receive blocks of %" G_GINT64_FORMAT,
                     name, sent, received);
}

static RunningCollective *begin(CollectiveCall call, Communicator *parent)
{
    RunningCollective *running = (RunningCollective *)runtime.spare_collectives;
    if (running)
        runtime.spare_collectives = running->comm.older;
    else
        running = arena_take(&runtime.handle_arena, sizeof *running);
    *running = (RunningCollective){*parent, call, .info = &coll_collectives[call.collective]};
    running->comm.handle = &running->comm.head;
    running->comm.context++;
    running->comm.collective_site = call.call.site;
    running->comm.collective_tag = (int)(parent->collectives++ % MOST_CALLS) * KINDS_OF_CALL +
                                   2 * (int)call.collective + call.has_types;
    return running;
}

/* The function may free its types while the collective goes on. */
static void retain_types(Side *side, int blocks)
{
    if (blocks == 0 || !side->types) {
        side->type = blocks > 0 ? datatype_retained(side->type) : side->type;
        return;
    }
    MPI_Datatype *types = runtime_keep(side->types, blocks * sizeof(MPI_Datatype));
    for (int block = 0; block < blocks; block++)
        types[block] = count_of(side, block) > 0 ? datatype_retained(types[block]) : MPI_BYTE;
    side->types = types;
}

int collective_call(CollectiveCall call, MPI_Comm comm, MPI_Request *request)
{
    RunningCollective *running = begin(call, communicator_of(call.call.name, comm));
    count_blocks(running);
    require_arguments(running);
    runtime.outcome->called_collectives = TRUE;
    if (!request) {
        run(running);
        return MPI_SUCCESS;
    }
    retain_types(&running->arguments.send, running->send_blocks);
    retain_types(&running->arguments.receive, running->info->reduces ? 1 : running->receive_blocks);
    own_extras()->open_collectives++;
    MPI_Request started = proxy_new((Proxy){.task = task_start(run, running)});
    RESULT(call.call, request) = started;
    return MPI_SUCCESS;
}
