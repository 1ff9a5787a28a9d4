#include "sim/native/preload/team.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "sim/native/preload/channel.h"
#include "sim/native/preload/notice.h"

static int team_key = MPI_KEYVAL_INVALID;

/* Looking up an attribute takes a lock, so each thread remembers its latest few. A handle may be
 * reused once its communicator is freed, which starts a new epoch. */
enum { REMEMBERED = 8 };
typedef struct {
    unsigned long epoch;
    MPI_Comm comm;
    PreloadTeam *team;
} Lookup;
static atomic_ulong epoch = 1;
static _Thread_local struct {
    Lookup lookups[REMEMBERED];
    unsigned next;
} latest __attribute__((tls_model("initial-exec")));

static int free_team(MPI_Comm comm, int key, void *value, void *data)
{
    (void)comm, (void)key, (void)data;
    PreloadTeam *team = value;
    epoch++;
    if (!team)
        return MPI_SUCCESS;
    if (team->channel != NO_CHANNEL)
        preload_channel_close(team->channel);
    free(team->rows.rows);
    coll_node_map_free(team->node_map);
    free(team);
    return MPI_SUCCESS;
}

void preload_teams_start(void)
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_team, &team_key, NULL);
}

/* False if a process is not in MPI_COMM_WORLD. */
static bool find_world_ranks(MPI_Comm comm, int ranks, int *world_ranks)
{
    int *own = preload_need(calloc((size_t)ranks, sizeof(int)));
    for (int rank = 0; rank < ranks; rank++)
        own[rank] = world_ranks[rank] = rank;
    MPI_Group group, world;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    if (group != world) /* Open MPI searches the world for each rank */
        PMPI_Group_translate_ranks(group, ranks, own, world, world_ranks);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    free(own);
    for (int rank = 0; rank < ranks; rank++)
        if (world_ranks[rank] == MPI_UNDEFINED)
            return false;
    return true;
}

static CollNodeMap *map_nodes(int ranks, const int *world_ranks)
{
    int *labels = preload_need(calloc((size_t)ranks, sizeof(int)));
    for (int rank = 0; rank < ranks; rank++)
        labels[rank] = preload_job.node_map->node_of[world_ranks[rank]];
    CollNodeMap *map = preload_need(coll_node_map_new(ranks, labels));
    free(labels);
    return map;
}

static PreloadTeam *new_team(MPI_Comm comm)
{
    int inter = 1, ranks = 0;
    PMPI_Comm_test_inter(comm, &inter);
    PMPI_Comm_size(comm, &ranks);
    PreloadTeam *team = preload_need(malloc(sizeof(*team) + (size_t)ranks * sizeof(int)));
    *team = (PreloadTeam){.ranks = ranks, .channel = NO_CHANNEL};
    if (inter || !find_world_ranks(comm, ranks, team->world_ranks)) {
        free(team);
        return NULL;
    }
    team->node_map = map_nodes(ranks, team->world_ranks);
    PMPI_Comm_rank(comm, &team->rank);
    if (preload_job.table && !live_rows_find(preload_job.table, ranks, team->node_map, &team->rows))
        preload_need(NULL);
    return team;
}

PreloadTeam *preload_team_of(MPI_Comm comm)
{
    unsigned long now = epoch;
    for (int i = 0; i < REMEMBERED; i++)
        if (latest.lookups[i].comm == comm && latest.lookups[i].epoch == now)
            return latest.lookups[i].team;
    PreloadTeam *team = NULL;
    int found = 0;
    if (comm == MPI_COMM_NULL || PMPI_Comm_get_attr(comm, team_key, &team, &found) != MPI_SUCCESS)
        return NULL;
    if (!found) {
        team = new_team(comm);
        PMPI_Comm_set_attr(comm, team_key, team);
    }
    latest.lookups[latest.next++ % REMEMBERED] = (Lookup){now, comm, team};
    return team;
}

bool preload_team_use_channel(PreloadTeam *team, MPI_Comm comm)
{
    if (!team->asked_for_channel)
        team->channel = preload_channel_open(comm);
    team->asked_for_channel = true;
    preload_channel_use(team->channel, team->world_ranks);
    return team->channel != NO_CHANNEL;
}
