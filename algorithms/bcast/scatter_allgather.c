/* The root scatters blocks of ceil(n/P) down a binomial tree, and recursive doubling gathers them
 * everywhere. A rank without a partner in a round is served by a proxy of its own group.
 *
 * After:  Open MPI's coll/tuned, bcast 8. Both ends work out each length, so no receive is posted
 *         wider than its message, even where late blocks are empty.
 * Limits: none.
 * Cost:   2 lg P rounds that move about 2n, and the proxies' hops.
 * Trace:  on 6 ranks   scatter 0>4, 0>2 4>5, 0>1 2>3;  swap 0-1 2-3 4-5;  swap 0-2 1-3;
 *         swap 0-4 1-5;  proxies 0>2 1>3
 */
#include "algorithms/phases/doubling.h"

enum { PROXY };
enum { PROXY_SEND, PROXY_ISEND };

static const CollParam proxy = {
    .name = "proxy",
    .kind = COLL_PARAM_WORD,
    .preset = "send",
    .help = "whether a proxy blocks or overlaps its sends with the next round",
    .words = (const char *const[]){[PROXY_SEND] = "send", [PROXY_ISEND] = "isend", NULL},
};

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollBlocks blocks = coll_blocks_rounded_up(call->count, ctx->size);
    coll_scatter_in_place(&rooted, call->recv, &blocks);
    bool overlap = choice->values[PROXY] == PROXY_ISEND;
    if (rooted.rank == 0)
        coll_doubling_allgather_at_root(&rooted, call->recv, &blocks, overlap);
    else
        coll_doubling_allgather(&rooted, call->recv, &blocks, overlap);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    int active = coll_floor_power(p->ranks, 2);
    double block = (double)p->count / p->ranks;
    double time = 2 * cost_doubling(p, block);
    if (active < p->ranks)
        return cost_estimate(time + cost_message(p, block * active));
    return (CollCost){time, p->count % active == 0};
}

const CollAlgorithm coll_bcast_scatter_allgather = {
    .collective = COLL_BCAST,
    .name = "scatter_allgather",
    .summary = "binomial scatter, then allgather by recursive doubling",
    .params = {[PROXY] = &proxy},
    .logarithmic = true,
    .cost_formula = "2 sum(i=0..lg Q-1) T(2^i n/P) + [2 g(n - Qn/P) + T(Qn/P)]",
    .cost = cost,
    .run = run,
};
