/* What is kept for one of the program's communicators, from its first collective until it is freed.
 * MPI forbids two collectives at once on a communicator, so a team needs no lock. */
#pragma once

#include "sim/native/preload/job.h"

typedef struct {
    int rank, ranks;
    CollNodeMap *node_map;
    LiveRows rows;
    bool asked_for_channel;
    int channel;
    int world_ranks[];
} PreloadTeam;

void preload_teams_start(void);

/* Sends nothing. NULL for an intercommunicator, and for one with processes from outside
 * MPI_COMM_WORLD, with which nothing was agreed. */
PreloadTeam *preload_team_of(MPI_Comm comm);

/* Makes the team's channel the one in use. The first call is collective. False, on all ranks, if
 * they have none left in common. */
bool preload_team_use_channel(PreloadTeam *team, MPI_Comm comm);
