/* Where the algorithms' messages travel: on one private copy of MPI_COMM_WORLD, in which each of
 * the program's communicators has a range of tags. A communicator for each would have to be made in
 * the midst of the program's calls, and Open MPI makes it wait for any MPI_Comm_idup that is
 * pending. */
#pragma once

#include <mpi.h>

enum { NO_CHANNEL = -1 };

void preload_channels_start(void);

/* A number that no rank of `comm` has in use, or NO_CHANNEL on all of them. Collective. */
int preload_channel_open(MPI_Comm comm);
void preload_channel_close(int channel);

/* This thread's algorithms use `channel` from now on, and their rank r is `world_ranks[r]`. */
void preload_channel_use(int channel, const int *world_ranks);
