#include "sim/engines/runtime/rank_set.h"

void rank_set_init(RankSet *set, int ranks, Arena *arena)
{
    size_t words = ranks;
    for (int level = 0; level < RANK_SET_LEVELS; level++) {
        /* A search may start one past the last member. */
        words = (words + 1) / RANK_SET_WORD_BITS + 1;
        size_t bytes = words * sizeof(guint64);
        set->levels[level] = memset(arena_take(arena, bytes), 0, bytes);
    }
}

void rank_set_remove(RankSet *set, guint rank)
{
    for (int level = 0; level < RANK_SET_LEVELS; level++, rank /= RANK_SET_WORD_BITS) {
        guint64 *word = &set->levels[level][rank / RANK_SET_WORD_BITS];
        *word &= ~((guint64)1 << rank % RANK_SET_WORD_BITS);
        if (*word)
            return;
    }
}

static int first_from(const RankSet *set, guint position)
{
    for (int level = 0; level < RANK_SET_LEVELS; level++) {
        guint64 rest =
            set->levels[level][position / RANK_SET_WORD_BITS] >> position % RANK_SET_WORD_BITS;
        if (rest) {
            position += __builtin_ctzll(rest);
            while (level-- > 0)
                position =
                    position * RANK_SET_WORD_BITS + __builtin_ctzll(set->levels[level][position]);
            return (int)position;
        }
        position = position / RANK_SET_WORD_BITS + 1;
    }
    return -1;
}

int rank_set_next(const RankSet *set, int rank)
{
    int above = first_from(set, rank + 1);
    return above >= 0 ? above : first_from(set, 0);
}
