/* Prints what MPI says of seeded datatypes, and what it packs with them. */
#include <mpi.h>
#include <stdio.h>

enum { TYPES = 300, REACH = 1 << 15, MOST_BYTES = 4096 };

static int draw(unsigned *seed, int low, int high)
{
    *seed = *seed * 1103515245 + 12345;
    return low + (int)(*seed >> 16) % (high - low + 1);
}

/* Displacements keep every alignment, since libraries pad differently where they do not. */
static MPI_Datatype random_type(unsigned *seed, int depth)
{
    if (depth == 0)
        return (MPI_Datatype[]){MPI_SHORT, MPI_INT, MPI_DOUBLE}[draw(seed, 0, 2)];
    MPI_Datatype parts[2], made;
    int lengths[2], places[2], sizes[2], starts[2];
    MPI_Aint bytes[2], lower_bound, extent;
    for (int i = 0; i < 2; i++) {
        parts[i] = random_type(seed, i == 0 ? depth - 1 : 0);
        lengths[i] = draw(seed, 1, 3);
        places[i] = draw(seed, 0, 5);
        bytes[i] = 8L * draw(seed, -3, 6);
        starts[i] = draw(seed, 0, 2);
        sizes[i] = starts[i] + lengths[i] + draw(seed, 0, 1);
    }
    MPI_Type_get_extent(parts[0], &lower_bound, &extent);
    int order = draw(seed, 0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    switch (draw(seed, 0, 11)) {
    case 0:
        MPI_Type_contiguous(lengths[0], parts[0], &made);
        break;
    case 1:
        MPI_Type_vector(lengths[0], lengths[1], places[0] + 1, parts[0], &made);
        break;
    case 2:
        MPI_Type_create_hvector(lengths[0], lengths[1], bytes[0] | 8, parts[0], &made);
        break;
    case 3:
        MPI_Type_indexed(2, lengths, places, parts[0], &made);
        break;
    case 4:
        MPI_Type_create_hindexed(2, lengths, bytes, parts[0], &made);
        break;
    case 5:
        MPI_Type_create_indexed_block(2, lengths[0], places, parts[0], &made);
        break;
    case 6:
        MPI_Type_create_hindexed_block(2, lengths[0], bytes, parts[0], &made);
        break;
    case 7:
        MPI_Type_create_struct(2, lengths, bytes, parts, &made);
        break;
    case 8:
        MPI_Type_create_subarray(2, sizes, lengths, starts, order, parts[0], &made);
        break;
    case 9:
        MPI_Type_create_darray(4, places[0] % 4, 2, (int[]){sizes[0] + 3, 4},
                               (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK},
                               (int[]){lengths[0], MPI_DISTRIBUTE_DFLT_DARG}, (int[]){2, 2}, order,
                               parts[1], &made);
        break;
    case 10:
        MPI_Type_create_resized(parts[0], bytes[0], extent + 8L * places[0], &made);
        break;
    default:
        MPI_Type_dup(parts[0], &made);
    }
    return made;
}

int prints_types(MPI_Comm comm)
{
    static unsigned char memory[2 * REACH], packed[2 * MOST_BYTES];
    for (int i = 0; i < 2 * REACH; i++)
        memory[i] = (unsigned char)(i + i / 251);
    for (unsigned number = 0; number < TYPES; number++) {
        unsigned seed = number * 2654435761U, digest = 0;
        MPI_Datatype type = random_type(&seed, 1 + (int)number % 3);
        MPI_Aint bounds[4];
        int size, counts[4], position = 0;
        MPI_Type_commit(&type);
        MPI_Type_size(type, &size);
        MPI_Type_get_extent(type, &bounds[0], &bounds[1]);
        MPI_Type_get_true_extent(type, &bounds[2], &bounds[3]);
        MPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &counts[3]);
        if (size <= MOST_BYTES && bounds[1] + bounds[3] < REACH / 2)
            MPI_Pack(memory + REACH, 2, type, packed, sizeof packed, &position, comm);
        for (int i = 0; i < position; i++)
            digest = digest * 31 + packed[i];
        fprintf(stderr, "type %u: %d bytes, %ld+%ld, truly %ld+%ld, envelope %d %d %d, packs %x\n",
                number, size, (long)bounds[0], (long)bounds[1], (long)bounds[2], (long)bounds[3],
                counts[0], counts[1], counts[2], digest);
        MPI_Type_free(&type);
    }
    return MPI_SUCCESS;
}

#ifdef WITH_MAIN
int main(void)
{
    MPI_Init(NULL, NULL);
    prints_types(MPI_COMM_WORLD);
    return MPI_Finalize();
}
#endif
