#include "sim/engines/smpi/pmpi/communicators.h"

/* The communicators with the same members in the same order. Making one is collective, so each
 * member makes them in the same sequence. */
typedef struct {
    const int *world_ranks;
    GPtrArray *communicators;
    guint *made; /* how many each member has made */
} Congruent;

static GHashTable *by_members; /* GBytes of world ranks to Congruent */
static GHashTable *by_handle;  /* MPI_Comm to Communicator */

static GBytes *members_of(MPI_Comm comm, int size)
{
    MPI_Group group, world;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    g_autofree int *ranks = g_new(int, size);
    for (int rank = 0; rank < size; rank++)
        ranks[rank] = rank;
    int *world_ranks = g_new(int, size);
    PMPI_Group_translate_ranks(group, size, ranks, world, world_ranks);
    return g_bytes_new_take(world_ranks, size * sizeof *world_ranks);
}

static Congruent *congruent_to(MPI_Comm comm, int size)
{
    g_autoptr(GBytes) members = members_of(comm, size);
    Congruent *congruent = g_hash_table_lookup(by_members, members);
    if (!congruent) {
        congruent = g_new(Congruent, 1);
        *congruent =
            (Congruent){g_bytes_get_data(members, NULL), g_ptr_array_new(), g_new0(guint, size)};
        g_hash_table_insert(by_members, g_steal_pointer(&members), congruent);
    }
    return congruent;
}

static void enroll(MPI_Comm comm)
{
    if (!by_handle) {
        by_members = g_hash_table_new(g_bytes_hash, g_bytes_equal);
        by_handle = g_hash_table_new(NULL, NULL);
    }
    /* SMPI builds some of its calls on others. */
    if (comm == MPI_COMM_NULL || g_hash_table_contains(by_handle, comm))
        return;
    int rank, size;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);
    Congruent *congruent = congruent_to(comm, size);
    guint index = congruent->made[rank]++;
    if (index == congruent->communicators->len) {
        Communicator communicator = {size, congruent->world_ranks};
        g_ptr_array_add(congruent->communicators, g_memdup2(&communicator, sizeof communicator));
    }
    g_hash_table_insert(by_handle, comm, congruent->communicators->pdata[index]);
}

const Communicator *communicator_of(const SimulatedRank *self, MPI_Comm comm)
{
    static Communicator world;
    world.size = self->simulation->ranks;
    if (comm == MPI_COMM_WORLD)
        return &world;
    if (comm == MPI_COMM_SELF)
        enroll(comm);
    return by_handle ? g_hash_table_lookup(by_handle, comm) : NULL;
}

const Communicator *communicator_hidden(const SimulatedRank *self)
{
    static Communicator hidden;
    hidden.size = self->simulation->ranks;
    return &hidden;
}

static int made(int code, const MPI_Comm *comm)
{
    if (code == MPI_SUCCESS)
        enroll(*comm);
    return code;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
    return SIMULATION_CALL(made(PMPI_Comm_dup(comm, newcomm), newcomm));
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm)
{
    return SIMULATION_CALL(made(PMPI_Comm_dup_with_info(comm, info, newcomm), newcomm));
}

/* SMPI has none. This one is complete on return, so it waits for the other ranks. */
int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request)
{
    int code = MPI_Comm_dup(comm, newcomm);
    return code == MPI_SUCCESS ? MPI_Irecv(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, comm, request)
                               : code;
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm)
{
    return SIMULATION_CALL(made(PMPI_Comm_create(comm, group, newcomm), newcomm));
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag G_GNUC_UNUSED, MPI_Comm *newcomm)
{
    /* SMPI's MPI_Comm_create involves only the group. */
    return SIMULATION_CALL(made(PMPI_Comm_create(comm, group, newcomm), newcomm));
}

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *comm_out)
{
    return SIMULATION_CALL(made(PMPI_Comm_split(comm, color, key, comm_out), comm_out));
}

/* SMPI's own ignores the key, and counts in the ranks that gave MPI_UNDEFINED. */
int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info G_GNUC_UNUSED,
                        MPI_Comm *newcomm)
{
    int color = split_type == MPI_COMM_TYPE_SHARED ? simulation_self()->node : MPI_UNDEFINED;
    return SIMULATION_CALL(made(PMPI_Comm_split(comm, color, key, newcomm), newcomm));
}

int MPI_Cart_create(MPI_Comm comm_old, int ndims, const int *dims, const int *periods, int reorder,
                    MPI_Comm *comm_cart)
{
    return SIMULATION_CALL(
        made(PMPI_Cart_create(comm_old, ndims, dims, periods, reorder, comm_cart), comm_cart));
}

int MPI_Cart_sub(MPI_Comm comm, const int *remain_dims, MPI_Comm *comm_new)
{
    return SIMULATION_CALL(made(PMPI_Cart_sub(comm, remain_dims, comm_new), comm_new));
}

int MPI_Comm_free(MPI_Comm *comm)
{
    if (comm && by_handle)
        g_hash_table_remove(by_handle, *comm);
    return SIMULATION_CALL(PMPI_Comm_free(comm));
}

int MPI_Comm_disconnect(MPI_Comm *comm)
{
    return MPI_Comm_free(comm);
}
