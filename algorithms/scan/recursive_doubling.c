/* Groups of 1, 2, 4, ... ranks swap their totals; the upper group adds it to its prefixes.
 *
 * After:  Open MPI's coll/tuned, scan 2.
 * Limits: none. A rank whose partner does not exist sits the round out.
 * Cost:   ceil(lg P) rounds with up to two reductions each.
 * Trace:  on 6 ranks   0-1 2-3 4-5;  0-2 1-3;  0-4 1-5
 */
#include "algorithms/phases/scan.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_doubling_scan(ctx, call, true);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double round = cost_message(p, p->count) + 2 * cost_reduce(p, p->count);
    return (CollCost){2 * cost_copy(p, p->count) + coll_ceil_log2(p->ranks) * round,
                      coll_is_power_of_two(p->ranks)};
}

const CollAlgorithm coll_scan_recursive_doubling = {
    .collective = COLL_SCAN,
    .name = "recursive_doubling",
    .summary = "swap group totals at doubling distances",
    .logarithmic = true,
    .cost_formula = "2 C(n) + ceil(lg P) (T(n) + 2 R(n))",
    .cost = cost,
    .run = run,
};
