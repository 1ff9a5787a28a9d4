#include "sim/engines/runtime/communicator.h"

#include <stdlib.h>

#include "sim/engines/runtime/progress.h"

/* Each is followed by the one for its collectives. */
enum { CONTEXT_OF_CALL = 0, CONTEXT_OF_SELF = 2, CONTEXT_OF_LARGER_WORLD = 4, CONTEXT_STEP = 2 };

const struct CollsimComm collsim_mpi_comms[] = {
    {"MPI_COMM_WORLD"}, {"MPI_COMM_SELF"}, {"the communicator of the call"}};

static const char DERIVED[] = "a communicator";

static MPI_Group everyone, larger_world;

typedef struct {
    int color, key, rank;
} Wish;

/* The members of a group, on their way into one call that makes communicators. */
struct Meeting {
    Meeting *next;
    const char *call;
    int context, tag;
    MPI_Group group;
    int arrived, last_context;
    Wish *wishes;
    MPI_Comm *made; /* by rank, once all have arrived */
};

void communicators_begin(int ranks)
{
    runtime.call_comm = runtime.observer.in_larger_world ? &collsim_mpi_comms[2] : MPI_COMM_WORLD;
    everyone = group_new(ranks, NULL);
    larger_world = NULL;
}

void communicators_conclude(void)
{
    for (Communicator *comm = own_extras()->comms; comm; comm = comm->older)
        if (comm->context <= CONTEXT_OF_LARGER_WORLD)
            attributes_delete(comm);
}

static Communicator *add(int owner, MPI_Comm handle, MPI_Group group, int rank, int context)
{
    RankExtras *extras = rank_extras(owner);
    Communicator made = {{DERIVED}, extras->comms, handle, group, owner, rank, .context = context};
    Communicator *comm = extras->comms = runtime_keep(&made, sizeof made);
    comm->handle = handle ? handle : &comm->head;
    extras->last_context = MAX(extras->last_context, context);
    return comm;
}

static Communicator *find(int context)
{
    Communicator *comm = own_extras()->comms;
    while (comm && comm->context != context)
        comm = comm->older;
    return comm;
}

const Communicator *communicator_by_context(int context)
{
    return find(context);
}

static MPI_Group larger_world_group(void)
{
    if (!larger_world) {
        g_autofree int *members = g_new(int, runtime.n_ranks + 1);
        for (int rank = 0; rank <= runtime.n_ranks; rank++)
            members[rank] = runtime.n_ranks - rank;
        larger_world = group_new(runtime.n_ranks + 1, members);
    }
    return larger_world;
}

static Communicator *predefined(MPI_Comm handle)
{
    int own = runtime.running;
    int context = handle == runtime.call_comm ? CONTEXT_OF_CALL
                  : handle == MPI_COMM_SELF   ? CONTEXT_OF_SELF
                                              : CONTEXT_OF_LARGER_WORLD;
    Communicator *comm = find(context);
    if (comm)
        return comm;
    MPI_Group group = context == CONTEXT_OF_CALL   ? everyone
                      : context == CONTEXT_OF_SELF ? group_new(1, &own)
                                                   : larger_world_group();
    return add(own, handle, group, group_rank_of(group, own), context);
}

Communicator *communicator_of(const char *call, MPI_Comm comm)
{
    if (comm == runtime.call_comm || comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF)
        return predefined(comm);
    Communicator *own = (Communicator *)comm;
    if (!arena_holds(&runtime.handle_arena, comm) || comm->name != DERIVED)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with %s", call,
                     comm ? "an invalid communicator" : "MPI_COMM_NULL");
    if (own->owner != runtime.running)
        runtime_stop(RUN_UNSUPPORTED,
                     "called %s with a communicator of rank %d, probably from a global of a shared "
                     "library, which all ranks share",
                     call, own->owner);
    if (!own->handle)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with a communicator that it has freed", call);
    return own;
}

static int by_color_and_key(const void *a, const void *b)
{
    const Wish *one = a, *other = b;
    if (one->color != other->color)
        return one->color < other->color ? -1 : 1;
    return one->key != other->key ? (one->key < other->key ? -1 : 1) : one->rank - other->rank;
}

static void grant(Meeting *meeting, const Wish *wishes, int count)
{
    g_autofree int *members = g_new(int, count);
    for (int i = 0; i < count; i++)
        members[i] = group_at(meeting->group, wishes[i].rank);
    MPI_Group group = group_new(count, members);
    for (int i = 0; i < count; i++)
        meeting->made[wishes[i].rank] =
            wishes->color == MPI_UNDEFINED
                ? MPI_COMM_NULL
                : add(members[i], NULL, group, i, meeting->last_context + CONTEXT_STEP)->handle;
}

static void conclude_meeting(Meeting *meeting)
{
    int size = meeting->group->size;
    for (int rank = 0; rank < size; rank++)
        meeting->last_context =
            MAX(meeting->last_context, rank_extras(group_at(meeting->group, rank))->last_context);
    if (meeting->last_context + 2 * CONTEXT_STEP > G_MAXUINT16)
        runtime_stop(RUN_TOO_LARGE, "passed the limit of %d communicators in a case",
                     G_MAXUINT16 / CONTEXT_STEP);
    qsort(meeting->wishes, size, sizeof(Wish), by_color_and_key);
    meeting->made = arena_take(&runtime.arena, size * sizeof(MPI_Comm));
    for (int first = 0, end = 0; first < size; first = end) {
        while (end < size && meeting->wishes[end].color == meeting->wishes[first].color)
            end++;
        grant(meeting, meeting->wishes + first, end - first);
    }
    runtime.outcome->made_communicators = TRUE;
    if (runtime.observer.meet && !runtime.task)
        runtime.observer.meet(meeting->group->members, size);
    for (int rank = 0; rank < size; rank++)
        runtime_notify(group_at(meeting->group, rank));
}

/* The place of the meeting in its host's list, where it is put if it is new. */
static Meeting **join(const char *call, int context, MPI_Group group, int tag)
{
    int host = group_at(group, 0);
    Meeting **link = &rank_extras(host < runtime.n_ranks ? host : 0)->meetings;
    while (*link && ((*link)->context != context || (*link)->tag != tag ||
                     group_compare((*link)->group, group) != MPI_IDENT))
        link = &(*link)->next;
    if (!*link) {
        Meeting first = {NULL,
                         call,
                         context,
                         tag,
                         group,
                         .last_context = CONTEXT_OF_LARGER_WORLD,
                         .wishes = arena_take(&runtime.arena, group->size * sizeof(Wish))};
        *link = runtime_keep(&first, sizeof first);
    }
    if ((*link)->call != call)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s where another rank called %s", call,
                     (*link)->call);
    return link;
}

MPI_Comm communicator_split(MpiCall call, const Communicator *parent, MPI_Group group, int tag,
                            int color, int key)
{
    int rank = group == parent->group ? parent->rank : group_rank_of(group, runtime.running);
    Meeting **link = join(call.name, parent->context, group, tag), *meeting = *link;
    meeting->wishes[meeting->arrived++] = (Wish){color, key, rank};
    if (meeting->arrived == group->size) {
        *link = meeting->next;
        conclude_meeting(meeting);
    }
    while (!meeting->made)
        progress_wait(call.name);
    runtime_account(meeting->made[rank], "communicator made", call.site);
    return meeting->made[rank];
}
