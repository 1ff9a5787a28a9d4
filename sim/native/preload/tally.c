#include "sim/native/preload/tally.h"

#include <stdlib.h>
#include <string.h>

#include "sim/native/preload/notice.h"

enum { FIRST_SLOTS = 64, MOST_CELLS = 8192, SIZE_BITS = 63, FIRST_KEPT_BITS = 16 };

static int64_t leading_bits(int64_t bytes, int kept)
{
    int below = bytes > 0 ? 64 - __builtin_clzll((uint64_t)bytes) - kept : 0;
    return below > 0 ? bytes >> below << below : bytes;
}

static TallyCell *slot_of(const Tally *tally, const TallyKey *key)
{
    const int64_t parts[] = {key->collective, key->ranks, key->nodes, key->ppn, key->bytes};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++)
        hash = (hash ^ hash >> 29 ^ (uint64_t)parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t at = hash >> 40;; at++) {
        TallyCell *slot = &tally->slots[at & (tally->n_slots - 1)];
        if (slot->key.ranks == 0 || memcmp(&slot->key, key, sizeof(*key)) == 0)
            return slot;
    }
}

static void put(Tally *tally, TallyCell cell)
{
    int64_t exact = cell.key.bytes;
    cell.key.bytes = leading_bits(exact, SIZE_BITS - tally->dropped_bits);
    TallyCell *slot = slot_of(tally, &cell.key);
    tally->n_cells += slot->key.ranks == 0;
    slot->key = cell.key;
    slot->calls += cell.calls;
    slot->seconds += cell.seconds;
    slot->excess += cell.excess + (double)cell.calls * (double)(exact - cell.key.bytes);
    slot->size_bits |= cell.size_bits;
}

static void rebuild(Tally *tally, size_t n_slots, int dropped_bits)
{
    Tally old = *tally;
    *tally = (Tally){dropped_bits, 0, n_slots, preload_need(calloc(n_slots, sizeof(TallyCell)))};
    for (size_t i = 0; i < old.n_slots; i++)
        if (old.slots[i].key.ranks > 0)
            put(tally, old.slots[i]);
    free(old.slots);
}

void tally_coarsen(Tally *tally, int dropped_bits)
{
    if (dropped_bits > tally->dropped_bits)
        rebuild(tally, tally->n_slots ? tally->n_slots : FIRST_SLOTS, dropped_bits);
}

/* With one bit left, only more kinds of communicator make more cells. */
void tally_add(Tally *tally, TallyCell cell)
{
    if (2 * tally->n_cells >= tally->n_slots)
        rebuild(tally, tally->n_slots ? 2 * tally->n_slots : FIRST_SLOTS, tally->dropped_bits);
    put(tally, cell);
    while (tally->n_cells > MOST_CELLS && tally->dropped_bits < SIZE_BITS - 1)
        tally_coarsen(tally,
                      tally->dropped_bits ? tally->dropped_bits + 1 : SIZE_BITS - FIRST_KEPT_BITS);
}

static int compare_cells(const void *one, const void *other)
{
    const TallyKey *a = &((const TallyCell *)one)->key, *b = &((const TallyCell *)other)->key;
    const int64_t gaps[] = {a->collective - b->collective, a->ranks - b->ranks,
                            a->nodes - b->nodes,           a->ppn - b->ppn,
                            a->bytes - b->bytes,           b->commutative - a->commutative};
    for (size_t i = 0; i < sizeof(gaps) / sizeof(*gaps); i++)
        if (gaps[i] != 0)
            return gaps[i] < 0 ? -1 : 1;
    return 0;
}

void tally_sort(Tally *tally)
{
    size_t n = 0;
    for (size_t i = 0; i < tally->n_slots; i++)
        if (tally->slots[i].key.ranks > 0)
            tally->slots[n++] = tally->slots[i];
    if (n > 0)
        qsort(tally->slots, n, sizeof(TallyCell), compare_cells);
}

int64_t tally_mean_bytes(const TallyCell *cell)
{
    int64_t element = cell->size_bits & -cell->size_bits;
    if (element == 0 || cell->calls == 0)
        return cell->key.bytes;
    double elements = cell->excess / (double)cell->calls / (double)element;
    return cell->key.bytes + element * (int64_t)(elements + 0.5);
}
