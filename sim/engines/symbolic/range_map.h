/* The content of every offset from 0 to a size. Equal neighbours merge, so the number of ranges
 * follows the operations and not the size. Lives in the region. */
#pragma once

#include "sim/engines/symbolic/content.h"

typedef struct {
    gint64 start; /* it lasts until the next one starts */
    Content content;
} Range;

typedef struct {
    Range *ranges;
    gint64 size;
    int length, capacity;
} RangeMap;

void range_map_init(RangeMap *map, gint64 size, Content content);
void range_map_clear(RangeMap *map);

/* The index of the range that holds `offset`. */
static inline int range_map_find(const RangeMap *map, gint64 offset)
{
    int low = 0, length = map->length;
    while (length > 1) {
        int half = length / 2;
        low += map->ranges[low + half].start <= offset ? half : 0;
        length -= half;
    }
    return low;
}

static inline gint64 range_map_end(const RangeMap *map, int index)
{
    return index + 1 < map->length ? map->ranges[index + 1].start : map->size;
}

/* Needs 0 <= start < end <= size. */
void range_map_set(RangeMap *map, gint64 start, gint64 end, Content content);

/* The same for many extents, which rise and do not overlap, in one pass over the map. */
void range_map_set_all(RangeMap *map, const Extent *extents, int count);
