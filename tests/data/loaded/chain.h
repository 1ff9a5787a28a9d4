/* A bcast along a chain that starts at the root. */
#include <mpi.h>

#define BCAST void *data, int count, MPI_Datatype type, int root, MPI_Comm comm

typedef struct {
    int rank, size, before, after;
} Place;

static Place place_in(MPI_Comm comm, int root)
{
    Place place;
    MPI_Comm_rank(comm, &place.rank);
    MPI_Comm_size(comm, &place.size);
    int next = (place.rank + 1) % place.size;
    place.before = place.rank == root ? MPI_PROC_NULL : (place.rank + place.size - 1) % place.size;
    place.after = next == root ? MPI_PROC_NULL : next;
    return place;
}

static int chain(BCAST, int tag)
{
    Place place = place_in(comm, root);
    MPI_Recv(data, count, type, place.before, tag, comm, MPI_STATUS_IGNORE);
    return MPI_Send(data, count, type, place.after, tag, comm);
}

static MPI_Aint extent_of(MPI_Datatype type)
{
    MPI_Aint start, extent;
    MPI_Type_get_extent(type, &start, &extent);
    return extent;
}
