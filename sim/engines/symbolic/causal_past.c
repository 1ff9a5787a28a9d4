#include "sim/engines/symbolic/causal_past.h"

#include <string.h>

#include "sim/engines/symbolic/region.h"

typedef struct {
    int start, end;
} RankRun;

struct CausalPast {
    int length, capacity;
    RankRun runs[]; /* rising, and no two touch */
};

static CausalPast **of_rank;
static int n_ranks;

static gsize causal_past_bytes(int capacity)
{
    return sizeof(CausalPast) + capacity * sizeof(RankRun);
}

static CausalPast *causal_past_new(int capacity)
{
    CausalPast *past = region_take(causal_past_bytes(capacity));
    *past = (CausalPast){0, capacity};
    return past;
}

void causal_past_begin(int ranks)
{
    n_ranks = ranks;
    of_rank = region_take(ranks * sizeof(CausalPast *));
}

/* The entries into all barriers are numbered through. */
void causal_past_enter(int rank, int barrier)
{
    CausalPast *own = causal_past_new(1);
    own->runs[own->length++] = (RankRun){barrier * n_ranks + rank, barrier * n_ranks + rank + 1};
    if (barrier == 0)
        of_rank[rank] = own;
    else
        causal_past_learn(rank, own);
}

CausalPast *causal_past_copy(int rank)
{
    const CausalPast *known = of_rank[rank];
    CausalPast *copy = causal_past_new(known->length);
    copy->length = known->length;
    memcpy(copy->runs, known->runs, known->length * sizeof(RankRun));
    return copy;
}

void causal_past_learn(int rank, CausalPast *news)
{
    CausalPast *known = of_rank[rank], *both = causal_past_new(known->length + news->length);
    for (int i = 0, j = 0; i < known->length || j < news->length;) {
        gboolean from_known =
            j == news->length || (i < known->length && known->runs[i].start < news->runs[j].start);
        RankRun run = from_known ? known->runs[i++] : news->runs[j++];
        RankRun *next = both->runs + both->length;
        if (both->length > 0 && run.start <= next[-1].end)
            next[-1].end = MAX(next[-1].end, run.end);
        else
            both->runs[both->length++] = run;
    }
    region_give(known, causal_past_bytes(known->capacity));
    region_give(news, causal_past_bytes(news->capacity));
    of_rank[rank] = both;
}

int causal_past_first_missing(int rank, int barrier, int *missing)
{
    const CausalPast *known = of_rank[rank];
    int start = barrier * n_ranks, first = start;
    *missing = n_ranks;
    for (const RankRun *run = known->runs; run < known->runs + known->length; run++) {
        *missing -= MAX(MIN(run->end, start + n_ranks) - MAX(run->start, start), 0);
        if (run->start <= first && first < run->end)
            first = run->end;
    }
    return *missing == 0 ? -1 : first - start;
}
