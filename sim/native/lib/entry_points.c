#include <collsim.h>
#include <stdio.h>

#include "algorithms/base/text.h"
#include "sim/native/lib/session.h"

static _Thread_local char last_error[COLL_MESSAGE_SIZE];

const char *collsim_last_error(void)
{
    return last_error;
}

/* Without a `reason`, the code's own text stands in. */
static int fail(MPI_Comm comm, CollCollective collective, int code, const char *reason)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    if (!reason)
        MPI_Error_string(code, text, &length);
    *last_error = '\0';
    coll_append(last_error, "collsim_%s: %s", coll_collectives[collective].name,
                reason ? reason : text);

    MPI_Errhandler handler;
    if (MPI_Comm_get_errhandler(comm, &handler) != MPI_SUCCESS)
        return code;
    if (handler == MPI_ERRORS_ARE_FATAL)
        fprintf(stderr, "%s\n", last_error);
    MPI_Errhandler_free(&handler);
    MPI_Comm_call_errhandler(comm, code);
    return code;
}

/* A negative count of any block shows as the shape's. */
static CollShape shape_of(CollCollective collective, const CollCall *call, int ranks)
{
    int commutative = 1;
    if (coll_collectives[collective].reduces)
        MPI_Op_commutative(call->op, &commutative);
    CollShape shape = {ranks, call->count, .commutative = commutative, .equal_blocks = true};
    for (int rank = 0; call->counts && rank < ranks && shape.count >= 0; rank++) {
        shape.equal_blocks &= call->counts[rank] == call->counts[0];
        if (call->counts[rank] < 0 || call->counts[rank] > shape.count)
            shape.count = call->counts[rank];
    }
    return shape;
}

static int run(CollCollective collective, const char *algorithm, CollCall call)
{
    MPI_Comm comm = call.comm;
    CollSession *session;
    int code = coll_session_of(comm, &session);
    if (code != MPI_SUCCESS)
        return fail(comm, collective, code, NULL);
    CollShape shape = shape_of(collective, &call, session->ranks);
    if (shape.count < 0)
        return fail(comm, collective, MPI_ERR_COUNT, "a count is negative");
    if (call.root < 0 || call.root >= session->ranks)
        return fail(comm, collective, MPI_ERR_ROOT, "the root is not among the ranks");

    char message[COLL_MESSAGE_SIZE];
    const CollChoice *choice =
        coll_session_choice(session, collective, algorithm ? algorithm : "", message);
    const char *unmet = choice ? coll_choice_unmet(choice, &shape) : NULL;
    if (unmet)
        snprintf(message, sizeof(message), "%s needs %s", algorithm, unmet);
    if (!choice || unmet)
        return fail(comm, collective, MPI_ERR_ARG, message);

    call.comm = session->comm;
    call.node_map = session->node_map;
    code = coll_run(choice, &call);
    return code == MPI_SUCCESS ? code : fail(comm, collective, code, NULL);
}

typedef struct {
    const void *buffer;
    int count;
    MPI_Datatype type;
} Side;

/* MPI ignores a side that is in place, and away from the root the one that holds all blocks. */
static int move_blocks(CollCollective collective, const char *algorithm, Side send, Side recv,
                       int root, MPI_Comm comm)
{
    int rank = root;
    MPI_Comm_rank(comm, &rank);
    bool sends = send.buffer != MPI_IN_PLACE && (collective != COLL_SCATTER || rank == root);
    bool receives = recv.buffer != MPI_IN_PLACE && (collective != COLL_GATHER || rank == root);
    if (sends && receives && (send.count != recv.count || send.type != recv.type))
        return fail(comm, collective, MPI_ERR_TYPE,
                    "sending and receiving must use the same type and count");
    Side block = sends ? send : recv;
    return run(collective, algorithm,
               (CollCall){send.buffer, (void *)recv.buffer, .count = block.count,
                          .type = block.type, .root = root, .comm = comm});
}

static int reduce(CollCollective collective, const char *algorithm, const void *send, void *recv,
                  int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm)
{
    return run(collective, algorithm,
               (CollCall){send, recv, .count = count, .type = type, op, root, comm, NULL});
}

int collsim_allgather(const char *algorithm, const void *send, int send_count,
                      MPI_Datatype send_type, void *recv, int recv_count, MPI_Datatype recv_type,
                      MPI_Comm comm)
{
    return move_blocks(COLL_ALLGATHER, algorithm, (Side){send, send_count, send_type},
                       (Side){recv, recv_count, recv_type}, 0, comm);
}

int collsim_alltoall(const char *algorithm, const void *send, int send_count,
                     MPI_Datatype send_type, void *recv, int recv_count, MPI_Datatype recv_type,
                     MPI_Comm comm)
{
    return move_blocks(COLL_ALLTOALL, algorithm, (Side){send, send_count, send_type},
                       (Side){recv, recv_count, recv_type}, 0, comm);
}

int collsim_gather(const char *algorithm, const void *send, int send_count, MPI_Datatype send_type,
                   void *recv, int recv_count, MPI_Datatype recv_type, int root, MPI_Comm comm)
{
    return move_blocks(COLL_GATHER, algorithm, (Side){send, send_count, send_type},
                       (Side){recv, recv_count, recv_type}, root, comm);
}

int collsim_scatter(const char *algorithm, const void *send, int send_count, MPI_Datatype send_type,
                    void *recv, int recv_count, MPI_Datatype recv_type, int root, MPI_Comm comm)
{
    return move_blocks(COLL_SCATTER, algorithm, (Side){send, send_count, send_type},
                       (Side){recv, recv_count, recv_type}, root, comm);
}

int collsim_barrier(const char *algorithm, MPI_Comm comm)
{
    return run(COLL_BARRIER, algorithm, (CollCall){.comm = comm});
}

int collsim_bcast(const char *algorithm, void *buffer, int count, MPI_Datatype type, int root,
                  MPI_Comm comm)
{
    return run(
        COLL_BCAST, algorithm,
        (CollCall){.recv = buffer, .count = count, .type = type, .root = root, .comm = comm});
}

int collsim_allreduce(const char *algorithm, const void *send, void *recv, int count,
                      MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return reduce(COLL_ALLREDUCE, algorithm, send, recv, count, type, op, 0, comm);
}

int collsim_exscan(const char *algorithm, const void *send, void *recv, int count,
                   MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return reduce(COLL_EXSCAN, algorithm, send, recv, count, type, op, 0, comm);
}

int collsim_scan(const char *algorithm, const void *send, void *recv, int count, MPI_Datatype type,
                 MPI_Op op, MPI_Comm comm)
{
    return reduce(COLL_SCAN, algorithm, send, recv, count, type, op, 0, comm);
}

int collsim_reduce(const char *algorithm, const void *send, void *recv, int count,
                   MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm)
{
    return reduce(COLL_REDUCE, algorithm, send, recv, count, type, op, root, comm);
}

int collsim_reduce_scatter_block(const char *algorithm, const void *send, void *recv, int count,
                                 MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return reduce(COLL_REDUCE_SCATTER_BLOCK, algorithm, send, recv, count, type, op, 0, comm);
}

int collsim_reduce_scatter(const char *algorithm, const void *send, void *recv, const int counts[],
                           MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return run(COLL_REDUCE_SCATTER, algorithm,
               (CollCall){send, recv, .counts = counts, .type = type, .op = op, .comm = comm});
}

int collsim_prefix_total(const char *algorithm, const void *send, void *prefix, void *total,
                         int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return run(COLL_PREFIX_TOTAL, algorithm,
               (CollCall){send, prefix, total, count, .type = type, .op = op, .comm = comm});
}
