/* Calls and their time by kind and size, in bounded memory. Sizes are exact until there are too
 * many; then those that share their leading bits fall together, and show as their mean. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t collective, ranks, nodes, ppn;
    int64_t commutative;
    int64_t bytes; /* with the leading bits only */
} TallyKey;

typedef struct {
    TallyKey key; /* `ranks` is 0 in a free slot */
    int64_t calls;
    double seconds;
    double excess;     /* of the calls' sizes over the key's, added up */
    int64_t size_bits; /* those that are set in any size */
} TallyCell;

/* Starts as {0}. */
typedef struct {
    int dropped_bits; /* of the 63 that a size may have */
    size_t n_cells, n_slots;
    TallyCell *slots;
} Tally;

void tally_add(Tally *tally, TallyCell cell);

/* Keeps no more bits than another tally, whose cells can then be added. */
void tally_coarsen(Tally *tally, int dropped_bits);

/* Moves the cells to the first slots, in the order of their keys. Nothing can be added after. */
void tally_sort(Tally *tally);

/* The mean size of the calls, in whole elements. */
int64_t tally_mean_bytes(const TallyCell *cell);
