#include "sim/engines/symbolic/range_map.h"

#include <string.h>

#include "sim/engines/symbolic/region.h"

void range_map_init(RangeMap *map, gint64 size, Content content)
{
    *map = (RangeMap){region_take(sizeof(Range)), size, 1, 1};
    map->ranges[0] = (Range){0, content};
}

void range_map_clear(RangeMap *map)
{
    region_give(map->ranges, map->capacity * sizeof(Range));
    *map = (RangeMap){0};
}

static void reserve(RangeMap *map, int length)
{
    if (length <= map->capacity)
        return;
    int capacity = MAX(4, 2 * map->capacity);
    Range *ranges = region_take(capacity * sizeof(Range));
    memcpy(ranges, map->ranges, map->length * sizeof(Range));
    region_give(map->ranges, map->capacity * sizeof(Range));
    map->ranges = ranges;
    map->capacity = capacity;
}

void range_map_set(RangeMap *map, gint64 start, gint64 end, Content content)
{
    int first = range_map_find(map, start), last = first;
    while (last + 1 < map->length && map->ranges[last + 1].start <= end)
        last++;
    int kept = first + (map->ranges[first].start < start);
    Content after = map->ranges[last].content;
    int opens = kept == 0 || !content_equal(&map->ranges[kept - 1].content, &content);
    int closes = end < map->size && !content_equal(&after, &content);

    int rest = map->length - (last + 1), rest_at = kept + opens + closes;
    reserve(map, rest_at + rest);
    if (rest > 0 && rest_at != last + 1)
        memmove(map->ranges + rest_at, map->ranges + last + 1, rest * sizeof(Range));
    if (opens)
        map->ranges[kept] = (Range){start, content};
    if (closes)
        map->ranges[kept + opens] = (Range){end, after};
    map->length = rest_at + rest;
}

static void append(RangeMap *map, gint64 start, const Content *content)
{
    if (map->length == 0 || !content_equal(&map->ranges[map->length - 1].content, content))
        map->ranges[map->length++] = (Range){start, *content};
}

void range_map_set_all(RangeMap *map, const Extent *extents, int count)
{
    int capacity = map->length + 2 * count, old = 0;
    RangeMap merged = {region_take(capacity * sizeof(Range)), map->size, 0, capacity};
    gint64 at = 0;
    for (int i = 0; i <= count; i++) {
        for (gint64 until = i < count ? extents[i].start : map->size; at < until;
             at = range_map_end(map, old)) {
            while (range_map_end(map, old) <= at)
                old++;
            append(&merged, at, &map->ranges[old].content);
        }
        if (i < count) {
            append(&merged, extents[i].start, &extents[i].content);
            at = extents[i].end;
        }
    }
    range_map_clear(map);
    *map = merged;
}
