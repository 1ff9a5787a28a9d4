/* What is kept for one of the program's communicators, from its first collective until it is freed.
 * MPI forbids two collectives at once on a communicator, so a team needs no lock. */
#pragma once

#include "sim/native/preload/job.h"

typedef struct {
    int rank, ranks;
    CollNodeMap *node_map;
    LiveRows rows;
    bool asked_for_channel;
    MPI_Comm channel;
} PreloadTeam;

void preload_teams_start(void);

/* Sends nothing. NULL for an intercommunicator, and for one with processes from outside
 * MPI_COMM_WORLD, with which nothing was agreed. */
PreloadTeam *preload_team_of(MPI_Comm comm);

/* The same ranks in a communicator of their own, where no message of the program's can be. The
 * first call is collective. MPI_COMM_NULL, on all ranks, if one of them holds too many. */
MPI_Comm preload_team_channel(PreloadTeam *team, MPI_Comm comm);
