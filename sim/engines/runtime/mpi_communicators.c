/* MPI's calls that ask about, make and free communicators. */
#include "sim/engines/runtime/communicator.h"
#include "sim/engines/runtime/handles.h"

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

int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *handler)
{
    communicator_of(__func__, comm);
    RESULT(THIS_MPI_CALL, handler) = MPI_ERRORS_ARE_FATAL;
    return MPI_SUCCESS;
}

int MPI_Comm_call_errhandler(MPI_Comm comm G_GNUC_UNUSED, int code)
{
    runtime_stop(RUN_CRASH, "called the error handler with code %d", code);
}

int MPI_Errhandler_free(MPI_Errhandler *handler)
{
    RESULT(THIS_MPI_CALL, handler) = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}

int MPI_Comm_set_name(MPI_Comm comm, const char *name)
{
    require_pointer(__func__, name, "name");
    g_autofree char *fitting = g_strndup(name, MPI_MAX_OBJECT_NAME - 1);
    communicator_of(__func__, comm)->label = runtime_keep(fitting, strlen(fitting) + 1);
    return MPI_SUCCESS;
}

int MPI_Comm_get_name(MPI_Comm comm, char *name, int *length)
{
    const char *label = communicator_of(__func__, comm)->label;
    gboolean is_predefined = comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF;
    return give_text(THIS_MPI_CALL, label ? label : is_predefined ? comm->name : "", name, length);
}

static int split(MpiCall call, MPI_Comm comm, int color, int key, MPI_Comm *made)
{
    const Communicator *parent = communicator_of(call.name, comm);
    MPI_Comm part = communicator_split(call, parent, parent->group, COLLECTIVE_TAG, color, key);
    RESULT(call, made) = part;
    return MPI_SUCCESS;
}

static void inherit(const Communicator *parent, Communicator *copy)
{
    copy->grid = parent->grid;
    attributes_copy(parent, copy);
}

static int duplicate(MpiCall call, MPI_Comm comm, MPI_Comm *made)
{
    split(call, comm, 0, 0, made);
    inherit(communicator_of(call.name, comm), communicator_of(call.name, *made));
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

typedef struct {
    MpiCall call;
    const Communicator *parent;
    int tag;
    MPI_Comm *made;
} Duplication;

static void duplicate_in_background(void *data)
{
    const Duplication *order = data;
    const char *name = order->call.name;
    MPI_Comm copy =
        communicator_split(order->call, order->parent, order->parent->group, order->tag, 0, 0);
    inherit(order->parent, communicator_of(name, copy));
    RESULT(order->call, order->made) = copy;
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *made, MPI_Request *request)
{
    Communicator *parent = communicator_of(__func__, comm);
    /* Several may be under way on one communicator. */
    int tag = COLLECTIVE_TAG - 1 - (int)(parent->collectives++ % G_MAXINT16);
    Duplication order = {THIS_MPI_CALL, parent, tag, made};
    RESULT(order.call, made) = MPI_COMM_NULL;
    own_extras()->open_collectives++;
    Task *task = task_start(duplicate_in_background, runtime_keep(&order, sizeof order));
    RESULT(order.call, request) = proxy_new((Proxy){.task = task});
    return MPI_SUCCESS;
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
        part = communicator_split(THIS_MPI_CALL, communicator_of(__func__, comm), group, tag, 0, 0);
    RESULT(THIS_MPI_CALL, made) = part;
    return MPI_SUCCESS;
}

int MPI_Comm_free(MPI_Comm *comm)
{
    require_pointer(__func__, comm, "communicator");
    Communicator *freed = communicator_of(__func__, *comm);
    if (freed->handle != &freed->head)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Comm_free on %s", freed->handle->name);
    runtime_account(freed->handle, NULL, NULL);
    attributes_delete(freed);
    freed->handle = *comm = MPI_COMM_NULL;
    return MPI_SUCCESS;
}
