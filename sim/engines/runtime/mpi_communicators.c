/* MPI's calls that ask about, make and free communicators. */
#include "sim/engines/runtime/communicator.h"

/* The tag of the calls that a whole communicator makes. */
enum { COLLECTIVE_TAG = -1 };

int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    RESULT(THIS_MPI_CALL, rank) =
        comm == runtime.call_comm ? runtime.running : communicator_of(__func__, comm)->rank;
    return MPI_SUCCESS;
}

int MPI_Comm_size(MPI_Comm comm, int *size)
{
    RESULT(THIS_MPI_CALL, size) =
        comm == runtime.call_comm ? runtime.n_ranks : communicator_of(__func__, comm)->group->size;
    return MPI_SUCCESS;
}

int MPI_Comm_test_inter(MPI_Comm comm, int *is_inter)
{
    communicator_of(__func__, comm);
    RESULT(THIS_MPI_CALL, is_inter) = FALSE;
    return MPI_SUCCESS;
}

int MPI_Comm_group(MPI_Comm comm, MPI_Group *group)
{
    RESULT(THIS_MPI_CALL, group) = communicator_of(__func__, comm)->group;
    return MPI_SUCCESS;
}

int MPI_Comm_compare(MPI_Comm one, MPI_Comm other, int *result)
{
    int groups = group_compare(communicator_of(__func__, one)->group,
                               communicator_of(__func__, other)->group);
    RESULT(THIS_MPI_CALL, result) = groups == MPI_IDENT && one != other ? MPI_CONGRUENT : groups;
    return MPI_SUCCESS;
}

/* A bad argument ends the run under any handler. */
int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler handler G_GNUC_UNUSED)
{
    communicator_of(__func__, comm);
    return MPI_SUCCESS;
}

static int split(MpiCall call, MPI_Comm comm, int color, int key, MPI_Comm *made)
{
    const Communicator *parent = communicator_of(call.name, comm);
    MPI_Comm part =
        communicator_split(call.name, parent, parent->group, COLLECTIVE_TAG, color, key);
    RESULT(call, made) = part;
    return MPI_SUCCESS;
}

static int duplicate(MpiCall call, MPI_Comm comm, MPI_Comm *made)
{
    split(call, comm, 0, 0, made);
    attributes_copy(communicator_of(call.name, comm), communicator_of(call.name, *made));
    return MPI_SUCCESS;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *made)
{
    return duplicate(THIS_MPI_CALL, comm, made);
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info G_GNUC_UNUSED, MPI_Comm *made)
{
    return duplicate(THIS_MPI_CALL, comm, made);
}

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *made)
{
    if (color < 0 && color != MPI_UNDEFINED)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Comm_split with the negative color %d", color);
    return split(THIS_MPI_CALL, comm, color, key, made);
}

int MPI_Comm_split_type(MPI_Comm comm, int kind, int key, MPI_Info info G_GNUC_UNUSED,
                        MPI_Comm *made)
{
    if (kind != MPI_COMM_TYPE_SHARED && kind != MPI_UNDEFINED)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Comm_split_type with the unknown type %d", kind);
    return split(THIS_MPI_CALL, comm, kind == MPI_UNDEFINED ? kind : own_node(), key, made);
}

/* The running rank's place in a group that it passes to make a communicator, or MPI_UNDEFINED. */
static int rank_in_subgroup(const char *call, MPI_Comm comm, MPI_Group group)
{
    MPI_Group whole = communicator_of(call, comm)->group;
    require_group(call, group);
    for (int rank = 0; group != whole && rank < group->size; rank++)
        if (group_rank_of(whole, group_at(group, rank)) == MPI_UNDEFINED)
            runtime_stop(RUN_BAD_ARGUMENT,
                         "called %s with a group that is no part of the communicator", call);
    return group_rank_of(group, runtime.running);
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *made)
{
    int rank = rank_in_subgroup(__func__, comm, group);
    split(THIS_MPI_CALL, comm, rank == MPI_UNDEFINED ? rank : group_at(group, 0), rank, made);
    if (*made && group_compare(group, communicator_of(__func__, *made)->group) != MPI_IDENT)
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called MPI_Comm_create with a group that not all of its members passed");
    return MPI_SUCCESS;
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made)
{
    if (tag < 0)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the negative tag %d", __func__, tag);
    MPI_Comm part = MPI_COMM_NULL;
    if (rank_in_subgroup(__func__, comm, group) != MPI_UNDEFINED)
        part = communicator_split(__func__, communicator_of(__func__, comm), group, tag, 0, 0);
    RESULT(THIS_MPI_CALL, made) = part;
    return MPI_SUCCESS;
}

int MPI_Comm_free(MPI_Comm *comm)
{
    require_pointer(__func__, comm, "communicator");
    Communicator *freed = communicator_of(__func__, *comm);
    if (freed->handle != &freed->head)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Comm_free on %s", freed->handle->name);
    attributes_delete(freed);
    freed->handle = *comm = MPI_COMM_NULL;
    return MPI_SUCCESS;
}
