/* Powers, logarithms and steps around a ring. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline int64_t coll_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t coll_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t coll_ceil_div(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static inline bool coll_is_power_of_two(int n)
{
    return (n & (n - 1)) == 0;
}

static inline int coll_floor_log2(int n)
{
    return 31 - __builtin_clz((unsigned)n);
}

static inline int coll_ceil_log2(int n)
{
    return coll_floor_log2(n) + !coll_is_power_of_two(n);
}

/* The largest power of `radix` that does not exceed `n`. */
static inline int coll_floor_power(int n, int radix)
{
    if (radix == 2)
        return 1 << coll_floor_log2(n);
    int64_t power = 1;
    while (power * radix <= n)
        power *= radix;
    return (int)power;
}

/* The position `steps` after `from` on a ring; `steps` lies between -size and size. */
static inline int coll_ring_step(int from, int64_t steps, int size)
{
    int64_t to = from + steps;
    return (int)(to < 0 ? to + size : to >= size ? to - size : to);
}

/* The widest of 1, 2, 4 and 8 bytes that divides a block. A block of doubles is then cut where a
 * simulation of it is. */
static inline int64_t coll_word_of(int64_t bytes)
{
    return (bytes | 8) & -(bytes | 8);
}
