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
    for (int rank = 0; rank < ranks; rank++) {
        of_rank[rank] = causal_past_new(1);
        of_rank[rank]->runs[of_rank[rank]->length++] = (RankRun){rank, rank + 1};
    }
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

int causal_past_first_missing(int rank, int *missing)
{
    const CausalPast *known = of_rank[rank];
    *missing = n_ranks;
    for (int i = 0; i < known->length; i++)
        *missing -= known->runs[i].end - known->runs[i].start;
    return *missing == 0 ? -1 : known->runs[0].start > 0 ? 0 : known->runs[0].end;
}
