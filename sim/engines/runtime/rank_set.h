/* A set of ranks as a tree of bit masks, for visiting them in rising order, round and round. */
#pragma once

#include "sim/engines/runtime/arena.h"

enum { RANK_SET_LEVELS = 4, RANK_SET_WORD_BITS = 64 };

typedef struct {
    guint64 *levels[RANK_SET_LEVELS]; /* a bit above the first level stands for a word below */
} RankSet;

void rank_set_init(RankSet *set, int ranks, Arena *arena);

static inline void rank_set_add(RankSet *set, guint rank)
{
    for (int level = 0; level < RANK_SET_LEVELS; level++, rank /= RANK_SET_WORD_BITS) {
        guint64 *word = &set->levels[level][rank / RANK_SET_WORD_BITS];
        guint64 before = *word;
        *word |= (guint64)1 << rank % RANK_SET_WORD_BITS;
        if (before)
            return;
    }
}

void rank_set_remove(RankSet *set, guint rank);

/* The first member above `rank`, or else the first of all; -1 if there is none. */
int rank_set_next(const RankSet *set, int rank);
