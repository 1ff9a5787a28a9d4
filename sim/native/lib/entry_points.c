#include "sim/native/lib/entry_points.h"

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
    shape.nodes = session->node_map ? session->node_map->nodes : 0;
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

static int enter(CollCollective collective, const char *algorithm, CollArguments given)
{
    MPI_Comm comm = given.comm;
    const CollCollectiveInfo *info = &coll_collectives[collective];
    if (info->has_send_type) {
        /* MPI ignores a side that is in place, and away from the root the one with all blocks. */
        int rank = given.root;
        MPI_Comm_rank(comm, &rank);
        bool is_root = rank == given.root;
        bool sends = given.sendbuf != MPI_IN_PLACE && (is_root || !info->only_root_sends);
        bool receives = given.recvbuf != MPI_IN_PLACE && (is_root || !info->only_root_receives);
        if (sends && receives && (given.sendcount != given.count || given.sendtype != given.type))
            return fail(comm, collective, MPI_ERR_TYPE,
                        "sending and receiving must use the same type and count");
        given.count = sends ? given.sendcount : given.count;
        given.type = sends ? given.sendtype : given.type;
    }
    return run(collective, algorithm,
               (CollCall){given.sendbuf, given.recvbuf, given.total, given.count, given.counts,
                          .type = given.type, .op = given.op, .root = given.root, .comm = comm});
}

#define KEPT(argument) given.argument = argument;
#define COLLECTIVE(ID, name, library, SIGNATURE, ...)                                              \
    int collsim_##name(const char *algorithm, SIGNATURE(COLL_PARAMETER) MPI_Comm comm)             \
    {                                                                                              \
        CollArguments given = {.comm = comm};                                                      \
        SIGNATURE(KEPT)                                                                            \
        return enter(COLL_##ID, algorithm, given);                                                 \
    }
#include "algorithms/base/collectives.def"
