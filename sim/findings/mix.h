/* The one hash behind fingerprints, test data and the sweep's choices. */
#pragma once

#include <glib.h>
#include <string.h>

/* A bijection in which every input bit reaches every output bit: SplitMix64's constants. */
static inline guint64 mix(guint64 value)
{
    value += 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

/* Depends on the order of the two. */
static inline guint64 mix_pair(guint64 first, guint64 second)
{
    return mix(mix(first) + second);
}

/* Continues `digest` over some memory. */
static inline guint64 mix_bytes(guint64 digest, const char *bytes, gsize length)
{
    guint64 word = 0;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word)
        digest = mix(digest + *(guint64 *)memcpy(&word, bytes, sizeof word));
    return mix(digest + *(guint64 *)memcpy(&word, bytes, length));
}
