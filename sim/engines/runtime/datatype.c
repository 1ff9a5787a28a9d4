#include "sim/engines/runtime/datatype.h"

static const Strip *strip_at(const TypeMap *map, gint64 packed)
{
    int low = 0;
    for (int length = map->n_strips; length > 1; length -= length / 2)
        low += map->strips[low + length / 2].packed <= packed ? length / 2 : 0;
    return &map->strips[low];
}

/* The strip that holds the byte `at`, placed in the buffer. If the next element carries it on, it
 * has no end. */
static Strip strip_in_buffer(MPI_Datatype type, gint64 at)
{
    Strip strip = *strip_at(type->map, at % type->size);
    if (type->map->n_strips == 1 &&
        (strip.count == 1 || strip.count * strip.stride == type->extent)) {
        strip.owns_gaps = type->map->is_solid;
        strip.stride = type->extent / strip.count;
        strip.count = G_MAXINT64;
    } else {
        strip.offset += at / type->size * type->extent;
        strip.packed += at / type->size * type->size;
    }
    return strip;
}

gboolean datatype_walk(TypeWalk *walk)
{
    gint64 left = walk->end - walk->at;
    if (left <= 0)
        return FALSE;
    Strip strip = {walk->type->offset + walk->at, 1, left, left, walk->at, FALSE};
    if (!walk->type->map->is_dense) {
        strip = strip_in_buffer(walk->type, walk->at);
        gint64 index = (walk->at - strip.packed) / strip.bytes;
        gint64 within = (walk->at - strip.packed) % strip.bytes;
        strip.offset += index * strip.stride + within;
        strip.packed = walk->at;
        if (within > 0 || left < strip.bytes) {
            strip.count = 1;
            strip.bytes = MIN(left, strip.bytes - within);
        } else {
            strip.count = MIN(strip.count - index, left / strip.bytes);
        }
    }
    walk->strip = strip;
    walk->at += strip.count * strip.bytes;
    return TRUE;
}

ByteSpan datatype_scattered_span(MPI_Datatype type, gint64 start, gint64 end)
{
    ByteSpan span = {G_MAXINT64, G_MININT64};
    gint64 whole = start == 0 ? end / type->size : 0;
    if (whole > 0)
        span = strip_span(&(Strip){type->offset, whole, type->true_extent, .stride = type->extent});
    for (TypeWalk walk = {type, start + whole * type->size, .end = end}; datatype_walk(&walk);) {
        ByteSpan part = strip_span(&walk.strip);
        span = (ByteSpan){MIN(span.low, part.low), MAX(span.high, part.high)};
    }
    return span;
}

void datatype_foreach_piece(MPI_Datatype type, const void *buffer, gint64 start, gint64 end,
                            PieceVisitor visit, void *data)
{
    for (TypeWalk walk = {type, start, .end = end}; datatype_walk(&walk);) {
        const Strip *strip = &walk.strip;
        for (gint64 i = 0; i < strip->count; i++)
            visit(buffer_at(buffer, strip->offset + i * strip->stride),
                  strip->packed + i * strip->bytes, strip->bytes, data);
    }
}

static Strip rising(const Strip *strip)
{
    Strip sorted = *strip;
    sorted.offset = strip_span(strip).low;
    sorted.count = strip->stride == 0 ? 1 : strip->count;
    sorted.stride = sorted.count == 1 ? strip->bytes : ABS(strip->stride);
    return sorted;
}

/* The index of the first piece that ends above `offset`. */
static gint64 first_ending_above(const Strip *strip, gint64 offset)
{
    gint64 beyond = offset - (strip->offset + strip->bytes);
    return beyond < 0 ? 0 : beyond / strip->stride + 1;
}

gint64 strips_first_common(const Strip *one, const Strip *other)
{
    Strip few = rising(one->count < other->count ? one : other);
    Strip many = rising(one->count < other->count ? other : one);
    gint64 first = first_ending_above(&few, many.offset);
    /* In step, all later pieces lie as the first two do. */
    gint64 end = few.stride == many.stride ? MIN(few.count, first + 2) : few.count;
    for (gint64 i = first; i < end; i++) {
        gint64 start = few.offset + i * few.stride, index = first_ending_above(&many, start);
        if (index >= many.count)
            break;
        if (many.offset + index * many.stride < start + few.bytes)
            return MAX(start, many.offset + index * many.stride);
    }
    return G_MAXINT64;
}

static gboolean basics_match(MPI_Datatype one, MPI_Datatype other)
{
    if (one->map->number == NUMBER_BYTE || other->map->number == NUMBER_BYTE)
        return TRUE;
    return one->size == other->size && (one->size == 1 || one->map->number == other->map->number);
}

gboolean datatype_signatures_differ(MPI_Datatype one, MPI_Datatype other, gint64 bytes,
                                    SignatureDifference *difference)
{
    const TypeMap *a = one->map, *b = other->map;
    /* Two periodic sequences that agree for the sum of their periods agree for ever. */
    gint64 end = MIN(bytes, a->period + b->period), a_start = 0, b_start = 0;
    int i = 0, j = 0;
    for (gint64 at = 0; at < end;) {
        if (!basics_match(a->signature[i].basic, b->signature[j].basic)) {
            *difference = (SignatureDifference){at, a->signature[i].basic, b->signature[j].basic};
            return TRUE;
        }
        gint64 a_end = a->n_runs == 1 ? end : a_start + a->signature[i].bytes;
        gint64 b_end = b->n_runs == 1 ? end : b_start + b->signature[j].bytes;
        at = MIN(a_end, b_end);
        if (at == a_end) {
            a_start = at;
            i = (i + 1) % a->n_runs;
        }
        if (at == b_end) {
            b_start = at;
            j = (j + 1) % b->n_runs;
        }
    }
    return FALSE;
}

gint64 datatype_basic_elements(MPI_Datatype type, gint64 bytes)
{
    const TypeMap *map = type->map;
    if (map->period == 0)
        return 0;
    gint64 elements = 0, rest = bytes % map->period;
    for (const SignatureRun *run = map->signature; run < map->signature + map->n_runs; run++) {
        gint64 part = MIN(rest, run->bytes);
        if (part % run->basic->size != 0)
            return -1;
        elements += (bytes / map->period * run->bytes + part) / run->basic->size;
        rest -= part;
    }
    return elements;
}
