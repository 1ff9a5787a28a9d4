#include "sim/native/lib/entry_points.h"

#include <stdio.h>

#include "algorithms/any_call.h"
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

static const char *reason_for(int refusal)
{
    switch (refusal) {
    case MPI_ERR_COUNT:
        return "a count is negative";
    case MPI_ERR_TRUNCATE:
        return "a block that is sent and one that is received differ in size";
    case MPI_ERR_ROOT:
        return "the root is not among the ranks";
    case MPI_ERR_TYPE:
        return "a type is null or, in a reduction, has a negative extent or exceeds 2 GiB";
    default:
        return NULL;
    }
}

static int enter(CollCollective collective, const char *algorithm, CollArguments given)
{
    MPI_Comm comm = given.comm;
    CollSession *session;
    int code = coll_session_of(comm, &session);
    if (code != MPI_SUCCESS)
        return fail(comm, collective, code, NULL);
    CollShape shape;
    code = coll_shape_of(collective, &given, session->rank, session->ranks, &shape);
    if (code != MPI_SUCCESS)
        return fail(comm, collective, code, reason_for(code));
    shape.nodes = session->node_map->nodes;

    char message[COLL_MESSAGE_SIZE];
    const CollChoice *choice =
        coll_session_choice(session, collective, algorithm ? algorithm : "", message);
    const char *unmet = choice ? coll_choice_unmet(choice, &shape) : NULL;
    if (unmet)
        snprintf(message, sizeof(message), "%s needs %s", algorithm, unmet);
    if (!choice || unmet)
        return fail(comm, collective, MPI_ERR_ARG, message);

    given.comm = session->comm;
    code = coll_run_arguments(choice, &given, session->node_map);
    return code == MPI_SUCCESS ? code : fail(comm, collective, code, NULL);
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
