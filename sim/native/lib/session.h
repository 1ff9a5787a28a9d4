/* What the algorithms keep for a real communicator, from its first call until it is freed. */
#pragma once

#include "algorithms/call.h"

typedef struct {
    MPI_Comm comm; /* a duplicate, on which errors return */
    int rank, ranks;
    CollNodeMap *node_map;
    struct {
        char text[COLL_MESSAGE_SIZE];
        CollChoice *choice;
    } latest[COLL_N_COLLECTIVES];
} CollSession;

/* Collective the first time. Returns an MPI error code. */
int coll_session_of(MPI_Comm comm, CollSession **session);

/* Like coll_choice_parse(), but the session owns the result. */
const CollChoice *coll_session_choice(CollSession *session, CollCollective collective,
                                      const char *text, char message[COLL_MESSAGE_SIZE]);
