/* A reconstruction, written from a description, of the bug that Open MPI pull request 7523 fixed.
 *
 * The root scatters blocks of ceil(count / ranks) elements, and recursive doubling gathers them. A
 * rank without a partner in a round gets the missing part from a neighbour. As blocks are rounded
 * up, that part can start beyond the end of the buffer.
 *
 *   faulty        posts "count less the part's offset", which can be negative; the data is right
 *   posted_wide   posts the whole count, as the upstream fix does: a warning
 *   repaired      posts the part's length
 *
 * Like the original, which handed such cases to another algorithm, they decline fewer elements
 * than ranks. They cut the buffer by its count, so that must be the same on every rank. */
#include <mpi.h>

typedef enum { REST_OF_BUFFER, WHOLE_COUNT, EXACT } Window;

typedef struct {
    char *buffer;
    long count, block;
    MPI_Aint extent;
    MPI_Datatype type;
    MPI_Comm comm;
    int ranks, root, self; /* `self` counts from the root, like every rank below */
} Bcast;

static int absolute(const Bcast *b, int rank)
{
    return (rank + b->root) % b->ranks;
}

static char *part_at(const Bcast *b, int first)
{
    return b->buffer + first * b->block * b->extent;
}

/* The elements in the blocks of `width` ranks from `first` on. */
static int part_length(const Bcast *b, int first, int width)
{
    long left = b->count - first * b->block;
    return (int)(left < 0 ? 0 : left < width * b->block ? left : width * b->block);
}

static void scatter(const Bcast *b)
{
    int width = 1;
    while (width < b->ranks && !(b->self & width))
        width *= 2;
    if (b->self > 0)
        MPI_Recv(part_at(b, b->self), part_length(b, b->self, width), b->type,
                 absolute(b, b->self - width), 0, b->comm, MPI_STATUS_IGNORE);
    for (width /= 2; width > 0; width /= 2)
        if (b->self + width < b->ranks)
            MPI_Send(part_at(b, b->self + width), part_length(b, b->self + width, width), b->type,
                     absolute(b, b->self + width), 0, b->comm);
}

static void double_up(const Bcast *b, int width, Window window)
{
    int index = b->self % width, ours = b->self - index, theirs = ours ^ width;
    int partners = b->ranks - theirs, length = part_length(b, theirs, width);
    if (partners <= 0)
        return;
    if (index >= partners) {
        long posted = window == REST_OF_BUFFER ? b->count - theirs * b->block
                      : window == WHOLE_COUNT  ? b->count
                                               : length;
        MPI_Recv(part_at(b, theirs), (int)posted, b->type, absolute(b, ours + index % partners), 0,
                 b->comm, MPI_STATUS_IGNORE);
        return;
    }
    int peer = absolute(b, theirs + index);
    /* The root has everything, and its buffer must not be written. */
    MPI_Sendrecv(part_at(b, ours), part_length(b, ours, width), b->type,
                 peer == b->root ? MPI_PROC_NULL : peer, 0, part_at(b, theirs), length, b->type,
                 b->self == 0 ? MPI_PROC_NULL : peer, 0, b->comm, MPI_STATUS_IGNORE);
    for (int lonely = index + partners; lonely < width; lonely += partners)
        MPI_Send(part_at(b, theirs), length, b->type, absolute(b, ours + lonely), 0, b->comm);
}

static int bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm, Window window)
{
    Bcast b = {.buffer = buffer, .count = count, .type = type, .comm = comm, .root = root};
    MPI_Aint lower_bound;
    MPI_Type_get_extent(type, &lower_bound, &b.extent);
    MPI_Comm_size(comm, &b.ranks);
    MPI_Comm_rank(comm, &b.self);
    if (count < b.ranks)
        return MPI_ERR_COUNT;
    b.self = (b.self - root + b.ranks) % b.ranks;
    b.block = (b.count + b.ranks - 1) / b.ranks;
    scatter(&b);
    for (int width = 1; width < b.ranks; width *= 2)
        double_up(&b, width, window);
    return MPI_SUCCESS;
}

/* collsim: needs uniform-types */
int faulty(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return bcast(buffer, count, type, root, comm, REST_OF_BUFFER);
}

/* collsim: needs uniform-types */
int posted_wide(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return bcast(buffer, count, type, root, comm, WHOLE_COUNT);
}

/* collsim: needs uniform-types */
int repaired(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return bcast(buffer, count, type, root, comm, EXACT);
}
