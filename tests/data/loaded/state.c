/* Bcasts that keep something from one call to the next. */
#include <stdlib.h>
#include <string.h>

#include "chain.h"

#ifndef ROOM
#define ROOM 64
#endif
#ifndef LOCAL
#define LOCAL
#endif

static LOCAL char scratch[ROOM];

typedef struct {
    MPI_Comm comm;
    int *neighbor;
} Team;

/* One message for each rank. */
static Team *set_up(MPI_Comm comm)
{
    Team *team = malloc(sizeof *team);
    Place place = place_in(comm, 0);
    MPI_Comm_dup(comm, &team->comm);
    team->neighbor = malloc(sizeof(int));
    MPI_Sendrecv(&place.rank, 1, MPI_INT, (place.rank + 1) % place.size, 0, team->neighbor, 1,
                 MPI_INT, (place.rank + place.size - 1) % place.size, 0, team->comm,
                 MPI_STATUS_IGNORE);
    return team;
}

int cached(BCAST)
{
    static LOCAL Team *team;
    team = team ? team : set_up(comm);
    return chain(data, count, type, root, team->comm, 0);
}

int attached(BCAST)
{
    static int key = MPI_KEYVAL_INVALID;
    Team *team;
    int found;
    if (key == MPI_KEYVAL_INVALID)
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_get_attr(comm, key, &team, &found);
    if (!found)
        MPI_Comm_set_attr(comm, key, team = set_up(comm));
    return chain(data, count, type, root, team->comm, 0);
}

int counted(BCAST)
{
    static LOCAL int calls = 7;
    scratch[0] = 1;
    return chain(data, count, type, root, comm, calls++);
}

int miscounted(BCAST)
{
    static LOCAL int calls;
    calls += place_in(comm, root).rank == root;
    return chain(data, count, type, root, comm, calls);
}

/* The rank's number must still be there after the others have written theirs. */
int staged(BCAST)
{
    Place place = place_in(comm, root);
    size_t bytes = count * extent_of(type);
    if (bytes >= ROOM)
        return MPI_ERR_COUNT;
    scratch[ROOM - 1] = (char)place.rank;
    if (place.rank == root)
        memcpy(scratch, data, bytes);
    chain(scratch, count, type, root, comm, 0);
    if (place.rank != root)
        memcpy(data, scratch, bytes);
    MPI_Barrier(comm);
    return scratch[ROOM - 1] == place.rank ? MPI_SUCCESS : MPI_ERR_INTERN;
}

/* Right only if the ranks were threads. */
int shared_memory(BCAST)
{
    static LOCAL int told;
    if (place_in(comm, root).rank == root)
        told = count;
    MPI_Barrier(comm);
    return chain(data, told, type, root, comm, 0);
}

int forgets(BCAST)
{
    static int *kept;
    int *passing = malloc(sizeof(int)); /* lost */
    kept = kept ? kept : malloc(sizeof(int));
    *passing = *kept = 0;
    return chain(data, count, type, root, comm, *passing);
}

int stale(BCAST)
{
    static MPI_Comm kept = MPI_COMM_NULL;
    if (kept == MPI_COMM_NULL)
        MPI_Comm_dup(comm, &kept);
    MPI_Comm own = kept;
    chain(data, count, type, root, own, 0);
    return MPI_Comm_free(&own);
}
