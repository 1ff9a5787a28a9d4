/* MPI's calls on groups. */
#include "sim/engines/runtime/group.h"

int MPI_Group_size(MPI_Group group, int *size)
{
    require_group(__func__, group);
    RESULT(THIS_MPI_CALL, size) = group->size;
    return MPI_SUCCESS;
}

int MPI_Group_rank(MPI_Group group, int *rank)
{
    require_group(__func__, group);
    RESULT(THIS_MPI_CALL, rank) = group_rank_of(group, runtime.running);
    return MPI_SUCCESS;
}

int MPI_Group_compare(MPI_Group one, MPI_Group other, int *result)
{
    require_group(__func__, one);
    require_group(__func__, other);
    RESULT(THIS_MPI_CALL, result) = group_compare(one, other);
    return MPI_SUCCESS;
}

int MPI_Group_free(MPI_Group *group)
{
    require_pointer(__func__, group, "group");
    require_group(__func__, *group);
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}

static int require_rank(const char *call, MPI_Group group, gint64 rank)
{
    if (rank < 0 || rank >= group->size)
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called %s with the rank %" G_GINT64_FORMAT ", but the ranks are 0 to %d",
                     call, rank, group->size - 1);
    return (int)rank;
}

int MPI_Group_translate_ranks(MPI_Group from, int count, const int ranks[], MPI_Group to,
                              int translated[])
{
    require_group(__func__, from);
    require_group(__func__, to);
    require_count(__func__, count);
    require_array(THIS_MPI_CALL, ranks, count, sizeof *ranks);
    for (int i = 0; i < count; i++) {
        int rank = ranks[i];
        if (rank != MPI_PROC_NULL)
            rank = group_rank_of(to, group_at(from, require_rank(__func__, from, rank)));
        RESULT(THIS_MPI_CALL, &translated[i]) = rank;
    }
    return MPI_SUCCESS;
}

/* The members of the group being made. A call can end the run anywhere, so this is kept. */
static GArray *no_members(void)
{
    static GArray *members;
    members = members ? members : g_array_new(FALSE, FALSE, sizeof(int));
    return g_array_set_size(members, 0);
}

static MPI_Group group_of(const GArray *members)
{
    return group_new((int)members->len, (const int *)members->data);
}

/* Adds those of `group` that are in `other`, or those that are not. */
static GArray *add_members(GArray *members, MPI_Group group, MPI_Group other, gboolean in_other)
{
    for (int rank = 0; rank < group->size; rank++) {
        int member = group_at(group, rank);
        if ((group_rank_of(other, member) != MPI_UNDEFINED) == in_other)
            g_array_append_val(members, member);
    }
    return members;
}

static MPI_Group distinct(const char *call, const GArray *members)
{
    MPI_Group group = group_of(members);
    for (int rank = 0; rank < group->size; rank++)
        if (group_rank_of(group, group_at(group, rank)) != rank)
            runtime_stop(RUN_BAD_ARGUMENT, "called %s with the same rank twice", call);
    return group;
}

static MPI_Group listed(MpiCall call, MPI_Group group, int count, const int *ranks)
{
    require_group(call.name, group);
    require_count(call.name, count);
    require_array(call, ranks, count, sizeof *ranks);
    GArray *members = no_members();
    for (int i = 0; i < count; i++) {
        int member = group_at(group, require_rank(call.name, group, ranks[i]));
        g_array_append_val(members, member);
    }
    return distinct(call.name, members);
}

static MPI_Group ranged(MpiCall call, MPI_Group group, int count, int ranges[][3])
{
    require_group(call.name, group);
    require_count(call.name, count);
    require_array(call, ranges, count, sizeof *ranges);
    GArray *members = no_members();
    for (int i = 0; i < count; i++) {
        int last = ranges[i][1], stride = ranges[i][2];
        if (stride == 0)
            runtime_stop(RUN_BAD_ARGUMENT, "called %s with a stride of 0", call.name);
        for (gint64 rank = ranges[i][0]; stride > 0 ? rank <= last : rank >= last; rank += stride) {
            int member = group_at(group, require_rank(call.name, group, rank));
            g_array_append_val(members, member);
        }
    }
    return distinct(call.name, members);
}

static int give_part(MpiCall call, MPI_Group group, MPI_Group other, gboolean in_other,
                     MPI_Group *made)
{
    require_group(call.name, group);
    require_group(call.name, other);
    RESULT(call, made) = group_of(add_members(no_members(), group, other, in_other));
    return MPI_SUCCESS;
}

int MPI_Group_incl(MPI_Group group, int count, const int ranks[], MPI_Group *made)
{
    RESULT(THIS_MPI_CALL, made) = listed(THIS_MPI_CALL, group, count, ranks);
    return MPI_SUCCESS;
}

int MPI_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group *made)
{
    RESULT(THIS_MPI_CALL, made) = ranged(THIS_MPI_CALL, group, count, ranges);
    return MPI_SUCCESS;
}

int MPI_Group_excl(MPI_Group group, int count, const int ranks[], MPI_Group *made)
{
    return give_part(THIS_MPI_CALL, group, listed(THIS_MPI_CALL, group, count, ranks), FALSE, made);
}

int MPI_Group_range_excl(MPI_Group group, int count, int ranges[][3], MPI_Group *made)
{
    return give_part(THIS_MPI_CALL, group, ranged(THIS_MPI_CALL, group, count, ranges), FALSE,
                     made);
}

int MPI_Group_intersection(MPI_Group one, MPI_Group other, MPI_Group *made)
{
    return give_part(THIS_MPI_CALL, one, other, TRUE, made);
}

int MPI_Group_difference(MPI_Group one, MPI_Group other, MPI_Group *made)
{
    return give_part(THIS_MPI_CALL, one, other, FALSE, made);
}

int MPI_Group_union(MPI_Group one, MPI_Group other, MPI_Group *made)
{
    require_group(__func__, one);
    require_group(__func__, other);
    GArray *members = add_members(no_members(), one, MPI_GROUP_EMPTY, FALSE);
    RESULT(THIS_MPI_CALL, made) = group_of(add_members(members, other, one, FALSE));
    return MPI_SUCCESS;
}
