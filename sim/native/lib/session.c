#include "sim/native/lib/session.h"

#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "algorithms/base/text.h"
#include "sim/native/lib/nodes.h"

static int session_key = MPI_KEYVAL_INVALID;

static int free_session(MPI_Comm comm, int key, void *value, void *data)
{
    (void)comm, (void)key, (void)data;
    CollSession *session = value;
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (!finalized && session->comm != MPI_COMM_NULL)
        MPI_Comm_free(&session->comm);
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        coll_choice_free(session->latest[i].choice);
    coll_node_map_free(session->node_map);
    free(session);
    return MPI_SUCCESS;
}

static void create_key(void)
{
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_session, &session_key, NULL);
}

static int start_session(MPI_Comm comm, CollSession *session)
{
    int inter = 0;
    int code = MPI_Comm_test_inter(comm, &inter);
    if (code != MPI_SUCCESS || inter)
        return MPI_ERR_COMM;
    code = MPI_Comm_dup(comm, &session->comm);
    if (code != MPI_SUCCESS)
        return code;
    MPI_Comm_set_errhandler(session->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(comm, &session->rank);
    MPI_Comm_size(comm, &session->ranks);
    code = coll_find_nodes(session->comm, &session->node_map);
    return code == MPI_SUCCESS ? MPI_Comm_set_attr(comm, session_key, session) : code;
}

int coll_session_of(MPI_Comm comm, CollSession **session)
{
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, create_key);
    int found = 0;
    int code = MPI_Comm_get_attr(comm, session_key, session, &found);
    if (code != MPI_SUCCESS || found)
        return code;
    *session = calloc(1, sizeof(**session));
    if (!*session)
        return MPI_ERR_NO_MEM;
    (*session)->comm = MPI_COMM_NULL;
    code = start_session(comm, *session);
    if (code != MPI_SUCCESS)
        free_session(comm, session_key, *session, NULL);
    return code;
}

const CollChoice *coll_session_choice(CollSession *session, CollCollective collective,
                                      const char *text, char message[COLL_MESSAGE_SIZE])
{
    char *latest = session->latest[collective].text;
    CollChoice **choice = &session->latest[collective].choice;
    if (!*choice || strcmp(latest, text) != 0) {
        coll_choice_free(*choice);
        *choice = coll_choice_parse(collective, text, message);
        *latest = '\0';
        coll_append(latest, "%s", text);
    }
    return *choice;
}
