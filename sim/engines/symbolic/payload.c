#include "sim/engines/symbolic/parcel.h"

static gsize parcel_bytes(int capacity)
{
    return sizeof(Parcel) + capacity * sizeof(Piece);
}

/* Narrows a piece to its first and last byte of data. It may become empty. */
static void trim_gaps(Piece *piece, MPI_Datatype type)
{
    gint64 first = (piece->start - type->offset) % type->extent;
    gint64 last = (piece->end - 1 - type->offset) % type->extent;
    if (first >= type->size)
        piece->start += type->extent - first;
    if (last >= type->size)
        piece->end -= last - type->size + 1;
}

Parcel *parcel_read(const Access *access)
{
    const RangeMap *map = &access->block->map;
    int first = range_map_find(map, access->start), last = first;
    while (range_map_end(map, last) < access->end)
        last++;
    Parcel *parcel = region_take(parcel_bytes(last - first + 1));
    *parcel = (Parcel){.capacity = last - first + 1};

    for (int i = first; i <= last; i++) {
        Piece piece = {MAX(map->ranges[i].start, access->start) - access->origin,
                       MIN(range_map_end(map, i), access->end) - access->origin,
                       content_moved(map->ranges[i].content, -access->origin)};
        if (type_has_gaps(access->type))
            trim_gaps(&piece, access->type);
        if (piece.start >= piece.end)
            continue;
        Piece *next = parcel->pieces + parcel->length;
        if (parcel->length > 0 && content_equal(&next[-1].content, &piece.content))
            next[-1].end = piece.end;
        else
            parcel->pieces[parcel->length++] = piece;
        parcel->kinds |= 1U << piece.content.kind;
    }
    return parcel;
}

void parcel_free(Parcel *parcel)
{
    region_give(parcel, parcel_bytes(parcel->capacity));
}

static gboolean holds_watched(const Block *block, gint64 start, gint64 end)
{
    const Spot *spot = world.watched;
    return block == memory_buffer(spot->rank, spot->role) && start <= spot->offset &&
           spot->offset < end;
}

void parcel_put(const Access *access, gint64 start, gint64 end, Content content)
{
    Block *block = access->block;
    if (content.kind == CONTENT_UNWRITTEN)
        content.kind = CONTENT_UNDEFINED;
    if (content.kind == CONTENT_OWN && !block->backed)
        content.kind = CONTENT_OPAQUE;
    start += access->origin;
    end += access->origin;
    range_map_set(&block->map, start, end, content_moved(content, access->origin));
    if (G_UNLIKELY(world.watched) && holds_watched(block, start, end))
        world.last_writer = world_site(access->site);
}

static void check_gaps(const Access *access)
{
    MPI_Datatype type = world.type;
    if (access->block->kind >= N_BUFFERS || !type_has_gaps(type) || access->type == type)
        return;
    gint64 within = access->start % type->extent - type->offset;
    if (within < 0 || within + access->end - access->start > type->size)
        WORLD_FIND(WARNING_GAPS_WRITTEN,
                   "at %s %s %s as plain bytes, and so overwrites the gaps of the datatype. That "
                   "is harmless for padding, but destroys what lies between the elements of a "
                   "strided type; a message to oneself copies the data alone",
                   world_site(access->site), access->verb, access_describe(access));
}

void parcel_write(const Parcel *parcel, const Access *access)
{
    check_gaps(access);
    for (const Piece *piece = parcel->pieces; piece < parcel->pieces + parcel->length; piece++)
        parcel_put(access, piece->start, piece->end, piece->content);
}

gboolean parcel_walk(ParcelWalk *walk)
{
    while (walk->in_a < walk->a->length && walk->in_b < walk->b->length) {
        const Piece *a = &walk->a->pieces[walk->in_a], *b = &walk->b->pieces[walk->in_b];
        walk->start = MAX(a->start, b->start);
        walk->end = MIN(a->end, b->end);
        walk->of_a = &a->content;
        walk->of_b = &b->content;
        walk->in_a += a->end == walk->end;
        walk->in_b += b->end == walk->end;
        if (walk->start < walk->end)
            return TRUE;
    }
    return FALSE;
}
