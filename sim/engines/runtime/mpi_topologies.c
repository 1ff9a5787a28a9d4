/* Cartesian topologies. Ranks keep their order, and the last dimension varies fastest. */
#include "sim/engines/runtime/communicator.h"

typedef struct {
    int size, stride;
    gboolean is_periodic;
} Axis;

struct Grid {
    int dimensions;
    Axis axes[];
};

/* Writes `ranks` as falling factors of at most `most`, the first as small as can be. */
static gboolean factorize(int ranks, int count, int most, int *factors)
{
    if (count == 0)
        return ranks == 1;
    for (int factor = count == 1 ? ranks : 1; factor <= MIN(most, ranks); factor++) {
        *factors = factor;
        if (ranks % factor == 0 && factorize(ranks / factor, count - 1, factor, factors + 1))
            return TRUE;
    }
    return FALSE;
}

int MPI_Dims_create(int ranks, int dimensions, int sizes[])
{
    require_count(__func__, dimensions);
    require_array(THIS_MPI_CALL, sizes, dimensions, sizeof *sizes);
    int left = ranks, open = 0;
    for (int i = 0; i < dimensions; i++) {
        open += sizes[i] == 0;
        if (sizes[i] != 0)
            left = sizes[i] > 0 && left % sizes[i] == 0 ? left / sizes[i] : 0;
    }
    int *factors = arena_take(&runtime.arena, (open + 1) * sizeof *factors);
    if (left < 1 || !factorize(left, open, left, factors))
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with sizes that cannot make %d ranks", __func__,
                     ranks);
    for (int i = 0; i < dimensions; i++)
        if (sizes[i] == 0)
            RESULT(THIS_MPI_CALL, &sizes[i]) = *factors++;
    return MPI_SUCCESS;
}

static Grid *grid_new(int most_dimensions)
{
    Grid *grid = arena_take(&runtime.handle_arena, sizeof *grid + most_dimensions * sizeof(Axis));
    grid->dimensions = 0;
    return grid;
}

/* Ranks of one `color` get the grid, and MPI_UNDEFINED gets none. */
static int split_into(MpiCall call, const Communicator *parent, int color, Grid *grid,
                      MPI_Comm *made)
{
    for (int i = grid->dimensions - 1, stride = 1; i >= 0; stride *= grid->axes[i--].size)
        grid->axes[i].stride = stride;
    MPI_Comm part = communicator_split(call, parent, parent->group, COLLECTIVE_TAG, color, 0);
    if (part)
        communicator_of(call.name, part)->grid = grid;
    RESULT(call, made) = part;
    return MPI_SUCCESS;
}

int MPI_Cart_create(MPI_Comm comm, int dimensions, const int sizes[], const int periodic[],
                    int reorder G_GNUC_UNUSED, MPI_Comm *made)
{
    const Communicator *parent = communicator_of(__func__, comm);
    require_count(__func__, dimensions);
    require_array(THIS_MPI_CALL, sizes, dimensions, sizeof *sizes);
    require_array(THIS_MPI_CALL, periodic, dimensions, sizeof *periodic);
    Grid *grid = grid_new(dimensions);
    gint64 ranks = 1;
    for (int i = 0; i < dimensions; i++) {
        ranks *= sizes[i];
        if (ranks < 1 || ranks > parent->group->size)
            runtime_stop(RUN_BAD_ARGUMENT, "called %s with a grid that %d ranks cannot fill",
                         __func__, parent->group->size);
        grid->axes[grid->dimensions++] = (Axis){sizes[i], .is_periodic = periodic[i] != 0};
    }
    return split_into(THIS_MPI_CALL, parent, parent->rank < ranks ? 0 : MPI_UNDEFINED, grid, made);
}

static const Communicator *cartesian(const char *call, MPI_Comm comm)
{
    const Communicator *own = communicator_of(call, comm);
    if (!own->grid)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s on a communicator that is not Cartesian", call);
    return own;
}

static int coordinate(const Axis *axis, int rank)
{
    return rank / axis->stride % axis->size;
}

int MPI_Cart_sub(MPI_Comm comm, const int kept[], MPI_Comm *made)
{
    const Communicator *parent = cartesian(__func__, comm);
    require_array(THIS_MPI_CALL, kept, parent->grid->dimensions, sizeof *kept);
    Grid *grid = grid_new(parent->grid->dimensions);
    int color = 0;
    for (int i = 0; i < parent->grid->dimensions; i++) {
        const Axis *axis = &parent->grid->axes[i];
        if (kept[i])
            grid->axes[grid->dimensions++] = *axis;
        else
            color += coordinate(axis, parent->rank) * axis->stride;
    }
    return split_into(THIS_MPI_CALL, parent, color, grid, made);
}

int MPI_Topo_test(MPI_Comm comm, int *kind)
{
    RESULT(THIS_MPI_CALL, kind) = communicator_of(__func__, comm)->grid ? MPI_CART : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

int MPI_Cartdim_get(MPI_Comm comm, int *dimensions)
{
    RESULT(THIS_MPI_CALL, dimensions) = cartesian(__func__, comm)->grid->dimensions;
    return MPI_SUCCESS;
}

int MPI_Cart_get(MPI_Comm comm, int room, int sizes[], int periodic[], int coordinates[])
{
    const Communicator *own = cartesian(__func__, comm);
    for (int i = 0; i < MIN(room, own->grid->dimensions); i++) {
        const Axis *axis = &own->grid->axes[i];
        RESULT(THIS_MPI_CALL, &sizes[i]) = axis->size;
        RESULT(THIS_MPI_CALL, &periodic[i]) = axis->is_periodic;
        RESULT(THIS_MPI_CALL, &coordinates[i]) = coordinate(axis, own->rank);
    }
    return MPI_SUCCESS;
}

int MPI_Cart_coords(MPI_Comm comm, int rank, int room, int coordinates[])
{
    const Communicator *own = cartesian(__func__, comm);
    if (rank < 0 || rank >= own->group->size)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with rank %d of %d", __func__, rank,
                     own->group->size);
    for (int i = 0; i < MIN(room, own->grid->dimensions); i++)
        RESULT(THIS_MPI_CALL, &coordinates[i]) = coordinate(&own->grid->axes[i], rank);
    return MPI_SUCCESS;
}

/* -1 beyond the ends of an axis that has any. */
static int wrapped(const Axis *axis, gint64 place)
{
    gint64 within = (place % axis->size + axis->size) % axis->size;
    return axis->is_periodic || within == place ? (int)within : -1;
}

int MPI_Cart_rank(MPI_Comm comm, const int coordinates[], int *rank)
{
    const Grid *grid = cartesian(__func__, comm)->grid;
    require_array(THIS_MPI_CALL, coordinates, grid->dimensions, sizeof *coordinates);
    int sum = 0;
    for (int i = 0; i < grid->dimensions; i++) {
        int place = wrapped(&grid->axes[i], coordinates[i]);
        if (place < 0)
            runtime_stop(RUN_BAD_ARGUMENT, "called %s with the coordinate %d on an axis of %d",
                         __func__, coordinates[i], grid->axes[i].size);
        sum += place * grid->axes[i].stride;
    }
    RESULT(THIS_MPI_CALL, rank) = sum;
    return MPI_SUCCESS;
}

static int neighbor(const Axis *axis, int rank, gint64 distance)
{
    int own = coordinate(axis, rank), place = wrapped(axis, own + distance);
    return place < 0 ? MPI_PROC_NULL : rank + (place - own) * axis->stride;
}

int MPI_Cart_shift(MPI_Comm comm, int dimension, int distance, int *source, int *destination)
{
    const Communicator *own = cartesian(__func__, comm);
    if (dimension < 0 || dimension >= own->grid->dimensions)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with dimension %d of %d", __func__, dimension,
                     own->grid->dimensions);
    const Axis *axis = &own->grid->axes[dimension];
    RESULT(THIS_MPI_CALL, source) = neighbor(axis, own->rank, -(gint64)distance);
    RESULT(THIS_MPI_CALL, destination) = neighbor(axis, own->rank, distance);
    return MPI_SUCCESS;
}
