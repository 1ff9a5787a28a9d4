/* MPI's calls that make a datatype. */
#include "sim/engines/runtime/numbers.h"
#include "sim/engines/runtime/require.h"
#include "sim/engines/runtime/type_builder.h"

/* An argument as MPI_Type_get_contents lists it. A list of them ends with an empty one. */
typedef struct {
    Numbers numbers;
    gint64 count;
} Recorded;

#define ONE(variable) ((Recorded){SAME_NUMBER(variable), 1})
#define MANY(array, count) ((Recorded){NUMBERS(array), count})
#define RECORDED(...) ((const Recorded[]){__VA_ARGS__, {.count = -1}})

static void record_numbers(TypeContents *contents, const Recorded *arguments)
{
    gint64 total = 0;
    for (const Recorded *each = arguments; each->count >= 0; each++)
        total += each->count;
    contents->integers = arena_take(&runtime.handle_arena, total * sizeof(int));
    contents->addresses = arena_take(&runtime.handle_arena, total * sizeof(MPI_Aint));
    for (const Recorded *each = arguments; each->count >= 0; each++) {
        for (gint64 i = 0; i < each->count; i++) {
            if (each->numbers.width == sizeof(int))
                contents->integers[contents->n_integers++] = (int)number_at(each->numbers, i);
            else
                contents->addresses[contents->n_addresses++] = number_at(each->numbers, i);
        }
    }
}

static int hand_out(MpiCall call, Datatype *type, int combiner, const Recorded *arguments,
                    const MPI_Datatype *parts, gint64 n_parts, MPI_Datatype *made)
{
    TypeContents *contents = &((TypeMap *)type->map)->contents;
    *contents = (TypeContents){.combiner = combiner,
                               .n_types = (int)n_parts,
                               .types = runtime_keep(parts, n_parts * sizeof(MPI_Datatype)),
                               .is_large = g_str_has_suffix(call.name, "_c")};
    if (!contents->is_large)
        record_numbers(contents, arguments);
    RESULT(call, made) = type;
    return MPI_SUCCESS;
}

static Datatype *vector(MpiCall call, gint64 count, gint64 length, gint64 stride, gboolean in_bytes,
                        MPI_Datatype type)
{
    require_count(call.name, count);
    require_count(call.name, length);
    require_type(call.name, type);
    return datatype_repeated(datatype_repeated(type, 0, length, type->extent), 0, count,
                             in_bytes ? stride : datatype_product(stride, type->extent));
}

typedef enum { PLACED_IN_ELEMENTS, PLACED_IN_BYTES, PLACED_AS_STRUCT } Placing;

/* Only a struct has a type for each block. */
static Datatype *from_blocks(MpiCall call, gint64 count, Numbers lengths, Numbers places,
                             const MPI_Datatype *types, Placing placing)
{
    require_count(call.name, count);
    if (placing != PLACED_AS_STRUCT)
        require_type(call.name, *types);
    require_array(call, lengths.entries, lengths.repeats ? 0 : count, lengths.width);
    require_array(call, places.entries, count, places.width);
    require_array(call, types, placing == PLACED_AS_STRUCT ? count : 0, sizeof(MPI_Datatype));
    type_builder_begin();
    for (gint64 i = 0; i < count; i++) {
        MPI_Datatype type = types[placing == PLACED_AS_STRUCT ? i : 0];
        require_type(call.name, type);
        require_count(call.name, number_at(lengths, i));
        gint64 unit = placing == PLACED_IN_ELEMENTS ? type->extent : 1;
        type_builder_add(type, datatype_product(number_at(places, i), unit), number_at(lengths, i),
                         type->extent);
    }
    return type_builder_finish(placing == PLACED_AS_STRUCT);
}

/* The dimension that varies the `step`-th fastest. */
static int dimension_at(MpiCall call, int step, int dimensions, int order)
{
    if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the unknown order %d", call.name, order);
    return order == MPI_ORDER_C ? dimensions - 1 - step : step;
}

static void require_dimensions(MpiCall call, int dimensions, MPI_Datatype type)
{
    require_type(call.name, type);
    if (dimensions < 1)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with %d dimensions", call.name, dimensions);
}

static Datatype *subarray(MpiCall call, int dimensions, Numbers sizes, Numbers lengths,
                          Numbers starts, int order, MPI_Datatype type)
{
    require_dimensions(call, dimensions, type);
    for (int step = 0; step < dimensions; step++) {
        int i = dimension_at(call, step, dimensions, order);
        gint64 size = number_at(sizes, i), length = number_at(lengths, i);
        gint64 start = number_at(starts, i), extent = datatype_product(size, type->extent);
        if (length < 0 || start < 0 || start > size - length)
            runtime_stop(RUN_BAD_ARGUMENT, "called %s with a part outside the array's dimension %d",
                         call.name, i);
        type = datatype_resized(datatype_repeated(type, start * type->extent, length, type->extent),
                                0, extent);
    }
    return (Datatype *)type;
}

/* What the process at `place` of `processes` gets of one dimension, dealt out in blocks. */
static Datatype *dealt(MPI_Datatype type, gint64 size, gint64 block, int place, int processes)
{
    gint64 extent = datatype_product(size, type->extent), round = block * processes;
    gint64 first = place * block, whole = (size - first - block + round) / round;
    gint64 last = first + whole * round;
    MPI_Datatype one_block = datatype_repeated(type, 0, block, type->extent);
    type_builder_begin();
    type_builder_add(one_block, first * type->extent, whole, round * type->extent);
    type_builder_add(type, last * type->extent, MAX(size - last, 0), type->extent);
    return datatype_resized(type_builder_finish(FALSE), 0, extent);
}

static Datatype *darray(MpiCall call, int size, int rank, int dimensions, Numbers sizes,
                        const int *distributions, const int *lengths, const int *grid, int order,
                        MPI_Datatype type)
{
    require_dimensions(call, dimensions, type);
    gint64 processes = 1;
    for (int i = 0; i < dimensions; i++)
        processes = datatype_product(processes, MAX(grid[i], 0));
    if (processes != size || rank < 0 || rank >= size)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s for rank %d of %d, which its grid does not fit",
                     call.name, rank, size);
    for (int step = 0; step < dimensions; step++) {
        int i = dimension_at(call, step, dimensions, order), place = rank;
        for (int later = i + 1; later < dimensions; later++)
            place /= grid[later];
        gint64 elements = number_at(sizes, i), block = lengths[i];
        gboolean cyclic = distributions[i] == MPI_DISTRIBUTE_CYCLIC;
        if (distributions[i] == MPI_DISTRIBUTE_NONE)
            block = elements;
        else if (block == MPI_DISTRIBUTE_DFLT_DARG)
            block = cyclic ? 1 : (elements + grid[i] - 1) / grid[i];
        if (elements < 1 || block < 1 || (!cyclic && block * grid[i] < elements))
            runtime_stop(RUN_BAD_ARGUMENT, "called %s with blocks that do not fit dimension %d",
                         call.name, i);
        type = dealt(type, elements, block, place % grid[i], grid[i]);
    }
    return (Datatype *)type;
}

/* The arguments are recorded only once they have been checked. */
#define CONSTRUCTOR(name, parameters, combiner, built, parts, n_parts, ...)                        \
    int MPI_Type_##name parameters                                                                 \
    {                                                                                              \
        MpiCall call = THIS_MPI_CALL;                                                              \
        Datatype *result = built;                                                                  \
        return hand_out(call, result, MPI_COMBINER_##combiner, RECORDED(__VA_ARGS__), parts,       \
                        n_parts, made);                                                            \
    }

#define OF_TYPE MPI_Datatype type, MPI_Datatype *made

#define CONSTRUCTORS(form, Count, Bytes)                                                           \
    CONSTRUCTOR(contiguous##form, (Count count, OF_TYPE), CONTIGUOUS,                              \
                vector(call, 1, count, 0, TRUE, type), &type, 1, ONE(count))                       \
    CONSTRUCTOR(vector##form, (Count count, Count length, Count stride, OF_TYPE), VECTOR,          \
                vector(call, count, length, stride, FALSE, type), &type, 1, ONE(count),            \
                ONE(length), ONE(stride))                                                          \
    CONSTRUCTOR(create_hvector##form, (Count count, Count length, Bytes stride, OF_TYPE), HVECTOR, \
                vector(call, count, length, stride, TRUE, type), &type, 1, ONE(count),             \
                ONE(length), ONE(stride))                                                          \
    CONSTRUCTOR(                                                                                   \
        indexed##form, (Count count, const Count lengths[], const Count places[], OF_TYPE),        \
        INDEXED,                                                                                   \
        from_blocks(call, count, NUMBERS(lengths), NUMBERS(places), &type, PLACED_IN_ELEMENTS),    \
        &type, 1, ONE(count), MANY(lengths, count), MANY(places, count))                           \
    CONSTRUCTOR(                                                                                   \
        create_hindexed##form,                                                                     \
        (Count count, const Count lengths[], const Bytes places[], OF_TYPE), HINDEXED,             \
        from_blocks(call, count, NUMBERS(lengths), NUMBERS(places), &type, PLACED_IN_BYTES),       \
        &type, 1, ONE(count), MANY(lengths, count), MANY(places, count))                           \
    CONSTRUCTOR(                                                                                   \
        create_indexed_block##form, (Count count, Count length, const Count places[], OF_TYPE),    \
        INDEXED_BLOCK,                                                                             \
        from_blocks(call, count, SAME_NUMBER(length), NUMBERS(places), &type, PLACED_IN_ELEMENTS), \
        &type, 1, ONE(count), ONE(length), MANY(places, count))                                    \
    CONSTRUCTOR(                                                                                   \
        create_hindexed_block##form, (Count count, Count length, const Bytes places[], OF_TYPE),   \
        HINDEXED_BLOCK,                                                                            \
        from_blocks(call, count, SAME_NUMBER(length), NUMBERS(places), &type, PLACED_IN_BYTES),    \
        &type, 1, ONE(count), ONE(length), MANY(places, count))                                    \
    CONSTRUCTOR(                                                                                   \
        create_struct##form,                                                                       \
        (Count count, const Count lengths[], const Bytes places[], const MPI_Datatype types[],     \
         MPI_Datatype *made),                                                                      \
        STRUCT,                                                                                    \
        from_blocks(call, count, NUMBERS(lengths), NUMBERS(places), types, PLACED_AS_STRUCT),      \
        types, count, ONE(count), MANY(lengths, count), MANY(places, count))                       \
    CONSTRUCTOR(create_subarray##form,                                                             \
                (int dimensions, const Count sizes[], const Count lengths[], const Count starts[], \
                 int order, OF_TYPE),                                                              \
                SUBARRAY,                                                                          \
                subarray(call, dimensions, NUMBERS(sizes), NUMBERS(lengths), NUMBERS(starts),      \
                         order, type),                                                             \
                &type, 1, ONE(dimensions), MANY(sizes, dimensions), MANY(lengths, dimensions),     \
                MANY(starts, dimensions), ONE(order))                                              \
    CONSTRUCTOR(create_darray##form,                                                               \
                (int size, int rank, int dimensions, const Count sizes[],                          \
                 const int distributions[], const int blocks[], const int grid[], int order,       \
                 OF_TYPE),                                                                         \
                DARRAY,                                                                            \
                darray(call, size, rank, dimensions, NUMBERS(sizes), distributions, blocks, grid,  \
                       order, type),                                                               \
                &type, 1, ONE(size), ONE(rank), ONE(dimensions), MANY(sizes, dimensions),          \
                MANY(distributions, dimensions), MANY(blocks, dimensions), MANY(grid, dimensions), \
                ONE(order))                                                                        \
    CONSTRUCTOR(create_resized##form,                                                              \
                (MPI_Datatype type, Bytes lower_bound, Bytes extent, MPI_Datatype * made),         \
                RESIZED,                                                                           \
                (require_type(call.name, type), datatype_resized(type, lower_bound, extent)),      \
                &type, 1, ONE(lower_bound), ONE(extent))

CONSTRUCTORS(, int, MPI_Aint)
CONSTRUCTORS(_c, MPI_Count, MPI_Count)

int MPI_Type_dup(MPI_Datatype type, MPI_Datatype *made)
{
    require_type(__func__, type);
    Datatype *copy = runtime_keep(type, sizeof *type);
    TypeMap *map = runtime_keep(type->map, sizeof *map);
    map->number = NUMBER_DERIVED;
    copy->map = map;
    return hand_out(THIS_MPI_CALL, copy, MPI_COMBINER_DUP, &(Recorded){.count = -1}, &type, 1,
                    made);
}
