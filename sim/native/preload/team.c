#include "sim/native/preload/team.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "sim/native/preload/notice.h"

/* MPICH has 2048 communicators for a process, and the program must not run short. */
enum { MOST_CHANNELS = 256 };

static int team_key = MPI_KEYVAL_INVALID;
static atomic_int n_channels;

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
    /* Within MPI_Finalize, the library frees what is left. */
    if (team->channel != MPI_COMM_NULL && preload_job.active) {
        PMPI_Comm_free(&team->channel);
        n_channels--;
    }
    free(team->rows.rows);
    coll_node_map_free(team->node_map);
    free(team);
    return MPI_SUCCESS;
}

void preload_teams_start(void)
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_team, &team_key, NULL);
}

/* NULL if a process is not in MPI_COMM_WORLD. */
static CollNodeMap *map_nodes(MPI_Comm comm, int ranks)
{
    int *own = preload_need(calloc(2 * (size_t)ranks, sizeof(int))), *labels = own + ranks;
    for (int rank = 0; rank < ranks; rank++)
        own[rank] = labels[rank] = rank;
    MPI_Group group, world;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    if (group != world) /* Open MPI searches the world for each rank */
        PMPI_Group_translate_ranks(group, ranks, own, world, labels);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    int known = 0;
    for (; known < ranks && labels[known] != MPI_UNDEFINED; known++)
        labels[known] = preload_job.node_map->node_of[labels[known]];
    CollNodeMap *map = known == ranks ? preload_need(coll_node_map_new(ranks, labels)) : NULL;
    free(own);
    return map;
}

static PreloadTeam *new_team(MPI_Comm comm)
{
    int inter = 1, ranks = 0;
    PMPI_Comm_test_inter(comm, &inter);
    PMPI_Comm_size(comm, &ranks);
    CollNodeMap *map = inter ? NULL : map_nodes(comm, ranks);
    if (!map)
        return NULL;
    PreloadTeam *team = preload_need(malloc(sizeof(*team)));
    *team = (PreloadTeam){.ranks = ranks, .node_map = map, .channel = MPI_COMM_NULL};
    PMPI_Comm_rank(comm, &team->rank);
    if (preload_job.table && !live_rows_find(preload_job.table, ranks, map, &team->rows))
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

/* Not MPI_Comm_dup, which would run the program's attribute callbacks and inherit its hints. */
MPI_Comm preload_team_channel(PreloadTeam *team, MPI_Comm comm)
{
    if (team->asked_for_channel)
        return team->channel;
    team->asked_for_channel = true;
    int most = n_channels;
    MPI_Group group;
    PMPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, comm);
    PMPI_Comm_group(comm, &group);
    if (most < MOST_CHANNELS && PMPI_Comm_create(comm, group, &team->channel) == MPI_SUCCESS) {
        PMPI_Comm_set_errhandler(team->channel, MPI_ERRORS_RETURN);
        n_channels++;
    } else {
        team->channel = MPI_COMM_NULL;
    }
    PMPI_Group_free(&group);
    return team->channel;
}
