#include "sim/engines/runtime/type_builder.h"

#include "sim/engines/runtime/state.h"

enum { MOST_PARTS = 1 << 22 };
#define MOST_BYTES ((gint64)1 << 62)

static const ByteSpan NO_SPAN = {G_MAXINT64, G_MININT64};

static struct {
    GArray *strips, *signature;
    /* The parts so far have the signature of this type, which is not written out until one differs.
     */
    MPI_Datatype uniform;
    gint64 size;
    ByteSpan data, bounds, set_bounds;
    int alignment;
} builder;

gint64 datatype_product(gint64 one, gint64 other)
{
    gint64 product;
    if (__builtin_mul_overflow(one, other, &product) || product > MOST_BYTES ||
        product < -MOST_BYTES)
        runtime_stop(RUN_BAD_ARGUMENT, "described data of more than 2^62 bytes");
    return product;
}

void type_builder_begin(void)
{
    if (!builder.strips) {
        builder.strips = g_array_new(FALSE, FALSE, sizeof(Strip));
        builder.signature = g_array_new(FALSE, FALSE, sizeof(SignatureRun));
    }
    g_array_set_size(builder.strips, 0);
    g_array_set_size(builder.signature, 0);
    builder.uniform = NULL;
    builder.size = 0;
    builder.data = builder.bounds = builder.set_bounds = NO_SPAN;
    builder.alignment = 1;
}

static void require_room(const GArray *parts, gint64 copies, int each)
{
    if (copies > (MOST_PARTS - (gint64)parts->len) / each)
        runtime_stop(RUN_UNSUPPORTED,
                     "made a datatype of more than %d irregular parts, which this engine cannot "
                     "hold; use --engine smpi",
                     MOST_PARTS);
}

static void append_strip(Strip strip)
{
    if (strip.stride == strip.bytes)
        strip = (Strip){strip.offset, 1, .bytes = strip.count * strip.bytes};
    GArray *strips = builder.strips;
    Strip *last = strips->len > 0 ? &g_array_index(strips, Strip, strips->len - 1) : NULL;
    if (last && last->count == 1 && strip.count == 1 && !last->owns_gaps && !strip.owns_gaps &&
        last->offset + last->bytes == strip.offset) {
        last->bytes += strip.bytes;
        return;
    }
    strip.packed = last ? last->packed + last->count * last->bytes : 0;
    g_array_append_val(strips, strip);
}

static void add_strips(const TypeMap *map, gint64 displacement, gint64 count, gint64 stride)
{
    Strip only = map->strips[0];
    if (map->n_strips == 1 && count > 1 &&
        (only.count == 1 || only.count * only.stride == stride)) {
        only.owns_gaps = only.owns_gaps && only.count * only.stride == stride;
        only.offset += displacement;
        only.stride = stride / only.count;
        only.count *= count;
        append_strip(only);
        return;
    }
    require_room(builder.strips, count, map->n_strips);
    for (gint64 copy = 0; copy < count; copy++) {
        for (int i = 0; i < map->n_strips; i++) {
            Strip strip = map->strips[i];
            strip.offset += displacement + copy * stride;
            append_strip(strip);
        }
    }
}

static void append_run(SignatureRun run)
{
    GArray *runs = builder.signature;
    if (runs->len > 0 && g_array_index(runs, SignatureRun, runs->len - 1).basic == run.basic)
        g_array_index(runs, SignatureRun, runs->len - 1).bytes += run.bytes;
    else
        g_array_append_val(runs, run);
}

static void write_signature(const TypeMap *map, gint64 bytes)
{
    if (map->n_runs == 1) {
        append_run((SignatureRun){map->signature->basic, bytes});
        return;
    }
    require_room(builder.signature, bytes / map->period, map->n_runs);
    for (gint64 done = 0; done < bytes; done += map->period)
        for (int i = 0; i < map->n_runs; i++)
            append_run(map->signature[i]);
}

static void add_signature(MPI_Datatype part, gint64 bytes)
{
    if (builder.size == 0)
        builder.uniform = part;
    if (builder.uniform && builder.uniform->map->signature != part->map->signature)
        write_signature(g_steal_pointer(&builder.uniform)->map, builder.size);
    if (!builder.uniform)
        write_signature(part->map, bytes);
}

static void widen(ByteSpan *span, gint64 start, gint64 bytes, gint64 to_last_copy)
{
    span->low = MIN(span->low, start + MIN(to_last_copy, 0));
    span->high = MAX(span->high, start + MAX(to_last_copy, 0) + bytes);
}

void type_builder_add(MPI_Datatype part, gint64 displacement, gint64 count, gint64 stride)
{
    if (count == 0)
        return;
    gint64 to_last_copy = datatype_product(count - 1, stride);
    gint64 bytes = datatype_product(count, part->size);
    if (part->map->has_set_bounds || bytes > 0)
        widen(part->map->has_set_bounds ? &builder.set_bounds : &builder.bounds,
              displacement + part->lower_bound, part->extent, to_last_copy);
    if (bytes == 0)
        return;
    widen(&builder.data, displacement + part->offset, part->true_extent, to_last_copy);
    add_strips(part->map, displacement, count, stride);
    add_signature(part, bytes);
    builder.size = datatype_product(builder.size + bytes, 1);
    builder.alignment = MAX(builder.alignment, part->map->alignment);
}

static void classify(Datatype *type, TypeMap *map)
{
    const Strip *only = map->n_strips == 1 ? map->strips : NULL;
    map->is_dense = only && only->count == 1 && only->bytes == type->extent;
    map->is_solid =
        map->is_dense || (only && only->owns_gaps && only->count * only->stride == type->extent);
    type->is_plain = (char)(map->is_dense && type->offset == 0);
    type->map = map;
}

static void *keep_array(GArray *array)
{
    return runtime_keep(array->data, (size_t)array->len * g_array_get_element_size(array));
}

Datatype *type_builder_finish(gboolean is_padded)
{
    const TypeMap *uniform = builder.uniform ? builder.uniform->map : NULL;
    TypeMap map = {.strips = keep_array(builder.strips),
                   .n_strips = (int)builder.strips->len,
                   .signature = uniform ? uniform->signature : keep_array(builder.signature),
                   .n_runs = uniform ? uniform->n_runs : (int)builder.signature->len,
                   .period = uniform ? uniform->period : builder.size,
                   .number = NUMBER_DERIVED,
                   .alignment = builder.alignment,
                   .has_set_bounds = builder.set_bounds.low != NO_SPAN.low};
    ByteSpan data = builder.size > 0 ? builder.data : (ByteSpan){0, 0};
    ByteSpan bounds = map.has_set_bounds ? builder.set_bounds
                      : builder.size > 0 ? builder.bounds
                                         : data;
    Datatype type = {.name = "a derived datatype",
                     .size = builder.size,
                     .lower_bound = bounds.low,
                     .extent = bounds.high - bounds.low,
                     .offset = data.low,
                     .true_extent = data.high - data.low};
    if (is_padded && !map.has_set_bounds)
        type.extent = (type.extent + map.alignment - 1) / map.alignment * map.alignment;
    classify(&type, runtime_keep(&map, sizeof map));
    return runtime_keep(&type, sizeof type);
}

Datatype *datatype_repeated(MPI_Datatype part, gint64 displacement, gint64 count, gint64 stride)
{
    type_builder_begin();
    type_builder_add(part, displacement, count, stride);
    return type_builder_finish(FALSE);
}

Datatype *datatype_resized(MPI_Datatype type, gint64 lower_bound, gint64 extent)
{
    type_builder_begin();
    type_builder_add(type, 0, 1, 0);
    builder.set_bounds = (ByteSpan){lower_bound, lower_bound + extent};
    return type_builder_finish(FALSE);
}

MPI_Datatype datatype_retained(MPI_Datatype type)
{
    if (type->map->number != NUMBER_DERIVED)
        return type;
    Datatype *handle = runtime_keep(type, sizeof *type);
    handle->is_committed = TRUE;
    handle->is_freed = FALSE;
    return handle;
}

MPI_Datatype datatype_spaced(const char *name, MPI_Datatype basic, gint64 size, gint64 extent,
                             gint64 offset)
{
    MPI_Datatype data, made;
    MPI_Type_create_hindexed(1, (int[]){(int)(size / basic->size)}, (MPI_Aint[]){offset}, basic,
                             &data);
    MPI_Type_create_resized(data, 0, extent, &made);
    Datatype *type = (Datatype *)made;
    *(Strip *)type->map->strips = (Strip){offset, 1, size, extent, .owns_gaps = extent > size};
    classify(type, (TypeMap *)type->map);
    type->name = name;
    type->is_committed = TRUE;
    return type;
}
