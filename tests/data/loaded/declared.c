/* Bcasts that declare parameters and restrictions. */
#include "chain.h"

/* collsim: parameter radix = 2 in 2..8 */
int tree(BCAST, int radix)
{
    Place place = place_in(comm, root);
    int own = (place.rank - root + place.size) % place.size;
    if (own > 0)
        MPI_Recv(data, count, type, ((own - 1) / radix + root) % place.size, 0, comm,
                 MPI_STATUS_IGNORE);
    for (int child = own * radix + 1; child <= own * radix + radix && child < place.size; child++)
        MPI_Send(data, count, type, (child + root) % place.size, 0, comm);
    return MPI_SUCCESS;
}

/* Wrong above a radix of 3.
 * collsim: parameter radix = 2 in 2..8
 */
int wide(BCAST, int radix)
{
    return tree(data, radix > 3 ? count / 2 : count, type, root, comm, radix);
}

static long segment;

// collsim: parameter segment = 0 in 0..1G
// collsim: needs uniform-types
int pieces(BCAST)
{
    MPI_Aint extent = extent_of(type);
    long step = segment == 0 ? count : (segment + extent - 1) / extent;
    for (long at = 0; at < count; at += step)
        chain((char *)data + at * extent, count - at < step ? count - at : step, type, root, comm,
              0);
    return MPI_SUCCESS;
}

int undeclared(BCAST)
{
    Place place = place_in(comm, root);
    for (int bit = 1; bit < place.size; bit *= 2)
        if (place.rank < bit)
            MPI_Send(data, count, type, place.rank + bit, 0, comm);
        else if (place.rank < 2 * bit)
            MPI_Recv(data, count, type, place.rank - bit, 0, comm, MPI_STATUS_IGNORE);
    return MPI_SUCCESS;
}

int doubling(BCAST)
{
    return undeclared(data, count, type, root, comm);
}

/* collsim doubling: needs power-of-two, root-zero */
