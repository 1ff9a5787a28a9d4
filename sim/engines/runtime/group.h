/* An ordered set of the run's ranks. It never changes, so ranks share it, and it lasts for the run.
 */
#pragma once

#include "sim/engines/runtime/require.h"

typedef struct {
    int member, rank;
} GroupEntry;

typedef struct CollsimGroup {
    int size;
    const int *members; /* NULL stands for 0, 1, 2, ... */
    GroupEntry *index;  /* by rising member; made when it is first needed */
} Group;

/* Copies `members`. */
MPI_Group group_new(int size, const int *members);

void require_group(const char *call, MPI_Group group);

static inline int group_at(MPI_Group group, int rank)
{
    return group->members ? group->members[rank] : rank;
}

/* Or MPI_UNDEFINED. */
int group_rank_of(MPI_Group group, int member);

/* MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int group_compare(MPI_Group one, MPI_Group other);
