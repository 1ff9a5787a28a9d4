#include "algorithms/phases/knomial_allgather.h"

static int first_distance(const CollPartition *partition)
{
    return partition->distance_halving ? coll_knomial_top_distance(partition->fold) : 1;
}

/* 0 after the last round. */
static int next_distance(const CollPartition *partition, int distance)
{
    int64_t radix = partition->fold.radix;
    int64_t next = partition->distance_halving ? distance / radix : distance * radix;
    return next < partition->fold.active ? (int)next : 0;
}

static void post_receives(const CollContext *ctx, const CollPartition *partition,
                          const CollKnomialRound *round, void *vector, CollBatch *receives)
{
    for (int nth = 1; nth < round->group.members; nth++) {
        int digit = coll_group_peer(round->group, COLL_UPWARDS, nth);
        CollRange part = coll_knomial_part(partition, round, digit);
        coll_irecv(ctx, receives, coll_at(ctx, vector, part.start), part.count,
                   coll_knomial_rank(partition->fold, round->group, digit));
    }
}

void coll_knomial_allgather(const CollContext *ctx, const CollPartition *partition, void *vector,
                            bool after_scatter, CollBatch *sends)
{
    int vrank = coll_vrank(partition->fold, ctx->rank);
    for (int distance = first_distance(partition); distance > 0;
         distance = next_distance(partition, distance)) {
        CollKnomialRound round = coll_knomial_round(partition, vrank, distance);
        CollKnomialGroup group = round.group;
        CollRange own = coll_knomial_part(partition, &round, group.digit);
        bool first_has_all = after_scatter && group.first < distance;
        CollBatch receives = {0};
        if (group.digit > 0 || !first_has_all)
            post_receives(ctx, partition, &round, vector, &receives);
        for (int nth = 1; nth < group.members; nth++) {
            int digit = coll_group_peer(group, COLL_DOWNWARDS, nth);
            if (digit > 0 || !first_has_all)
                coll_isend(ctx, sends, coll_at(ctx, vector, own.start), own.count,
                           coll_knomial_rank(partition->fold, group, digit));
        }
        coll_wait(ctx, &receives);
    }
}

void coll_recexch_allgather(const CollContext *ctx, const CollPartition *partition, void *vector,
                            bool two_rounds)
{
    int vrank = coll_vrank(partition->fold, ctx->rank);
    for (int distance = first_distance(partition); distance > 0;) {
        CollKnomialRound rounds[2];
        CollBatch receives[2] = {{0}}, sends = {0};
        int posted = 0;
        for (; distance > 0 && posted <= two_rounds; posted++) {
            rounds[posted] = coll_knomial_round(partition, vrank, distance);
            post_receives(ctx, partition, &rounds[posted], vector, &receives[posted]);
            distance = next_distance(partition, distance);
        }
        for (int i = 0; i < posted; i++) {
            CollKnomialGroup group = rounds[i].group;
            CollRange own = coll_knomial_part(partition, &rounds[i], group.digit);
            for (int digit = 0; digit < group.members; digit++)
                if (digit != group.digit)
                    coll_isend(ctx, &sends, coll_at(ctx, vector, own.start), own.count,
                               coll_knomial_rank(partition->fold, group, digit));
            coll_wait(ctx, &receives[i]);
        }
        coll_wait(ctx, &sends);
    }
}

CollCost cost_knomial_allgather(const CollCostArgs *p, CollFold fold)
{
    double n = (double)p->count, all = n * p->ranks, held = all / fold.active;
    double time = cost_copy(p, n) + cost_fold(p, fold, n) + cost_fold(p, fold, all);
    for (int64_t distance = 1; distance < fold.active; distance *= fold.radix)
        time += cost_back_to_back(p, coll_knomial_group(fold, 0, distance).members - 1,
                                  held * (double)distance);
    return (CollCost){time, fold.radix == 2 && fold.extras == 0};
}
