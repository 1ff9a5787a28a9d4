#include "sim/engines/symbolic/heard.h"

#include <string.h>

#include "sim/engines/symbolic/region.h"

typedef struct {
    int start, end;
} Run;

struct Heard {
    int length, capacity;
    Run runs[]; /* rising, and no two touch */
};

static Heard **of_rank;
static int n_ranks;

static gsize heard_bytes(int capacity)
{
    return sizeof(Heard) + capacity * sizeof(Run);
}

static Heard *heard_new(int capacity)
{
    Heard *heard = region_take(heard_bytes(capacity));
    *heard = (Heard){0, capacity};
    return heard;
}

void heard_begin(int ranks)
{
    n_ranks = ranks;
    of_rank = region_take(ranks * sizeof(Heard *));
    for (int rank = 0; rank < ranks; rank++) {
        of_rank[rank] = heard_new(1);
        of_rank[rank]->runs[of_rank[rank]->length++] = (Run){rank, rank + 1};
    }
}

Heard *heard_copy(int rank)
{
    const Heard *known = of_rank[rank];
    Heard *copy = heard_new(known->length);
    copy->length = known->length;
    memcpy(copy->runs, known->runs, known->length * sizeof(Run));
    return copy;
}

void heard_learn(int rank, Heard *news)
{
    Heard *known = of_rank[rank], *both = heard_new(known->length + news->length);
    for (int i = 0, j = 0; i < known->length || j < news->length;) {
        gboolean from_known =
            j == news->length || (i < known->length && known->runs[i].start < news->runs[j].start);
        Run run = from_known ? known->runs[i++] : news->runs[j++];
        Run *next = both->runs + both->length;
        if (both->length > 0 && run.start <= next[-1].end)
            next[-1].end = MAX(next[-1].end, run.end);
        else
            both->runs[both->length++] = run;
    }
    region_give(known, heard_bytes(known->capacity));
    region_give(news, heard_bytes(news->capacity));
    of_rank[rank] = both;
}

int heard_first_missing(int rank, int *missing)
{
    const Heard *known = of_rank[rank];
    *missing = n_ranks;
    for (int i = 0; i < known->length; i++)
        *missing -= known->runs[i].end - known->runs[i].start;
    return *missing == 0 ? -1 : known->runs[0].start > 0 ? 0 : known->runs[0].end;
}
