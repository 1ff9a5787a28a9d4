#include "sim/engines/runtime/group.h"

#include <stdlib.h>

const Group collsim_mpi_empty_group;

MPI_Group group_new(int size, const int *members)
{
    if (size == 0)
        return MPI_GROUP_EMPTY;
    int in_order = members ? 0 : size;
    while (in_order < size && members[in_order] == in_order)
        in_order++;
    Group group = {size, in_order == size ? NULL : runtime_keep(members, size * sizeof *members),
                   NULL};
    return runtime_keep(&group, sizeof group);
}

void require_group(const char *call, MPI_Group group)
{
    if (group != MPI_GROUP_EMPTY && !arena_holds(&runtime.handle_arena, group))
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with an invalid group", call);
}

static int by_member(const void *a, const void *b)
{
    return ((const GroupEntry *)a)->member - ((const GroupEntry *)b)->member;
}

int group_rank_of(MPI_Group group, int member)
{
    if (!group->members)
        return member < group->size ? member : MPI_UNDEFINED;
    if (!group->index) {
        GroupEntry *index = arena_take(&runtime.handle_arena, group->size * sizeof *index);
        for (int rank = 0; rank < group->size; rank++)
            index[rank] = (GroupEntry){group->members[rank], rank};
        qsort(index, group->size, sizeof *index, by_member);
        ((Group *)group)->index = index;
    }
    const GroupEntry *found =
        bsearch(&(GroupEntry){member, 0}, group->index, group->size, sizeof *found, by_member);
    return found ? found->rank : MPI_UNDEFINED;
}

int group_compare(MPI_Group one, MPI_Group other)
{
    int result = one->size == other->size ? MPI_IDENT : MPI_UNEQUAL;
    for (int rank = 0; one != other && rank < one->size && result != MPI_UNEQUAL; rank++) {
        int there = group_rank_of(other, group_at(one, rank));
        if (there != rank)
            result = there == MPI_UNDEFINED ? MPI_UNEQUAL : MPI_SIMILAR;
    }
    return result;
}
