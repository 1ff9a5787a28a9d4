/* An array argument of an MPI call, whose entries are wider in the call's large-count form. */
#pragma once

#include <glib.h>

typedef struct {
    const void *entries;
    int width;
    gboolean repeats; /* the first entry stands for all */
} Numbers;

#define NUMBERS(array) ((Numbers){array, sizeof *(array), FALSE})
#define SAME_NUMBER(variable) ((Numbers){&(variable), sizeof(variable), TRUE})

static inline gint64 number_at(Numbers numbers, gint64 index)
{
    index = numbers.repeats ? 0 : index;
    if (numbers.width == sizeof(int))
        return ((const int *)numbers.entries)[index];
    gint64 wide;
    memcpy(&wide, (const char *)numbers.entries + index * sizeof wide, sizeof wide);
    return wide;
}
