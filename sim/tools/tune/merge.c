#include "sim/tools/tune/merge.h"

#include "sim/tools/tune/refine.h"

/* The candidate of `follower` that the rules of `leader` name at a point, or -1. */
static int prescribed(const TimingGrid *leader, const TimingGrid *follower, const Point *point)
{
    int at = 0;
    while (at + 1 < (int)leader->points->len &&
           refine_threshold(leader, at + 1) <= grid_bytes(follower, point->count))
        at++;
    return grid_find(follower, grid_candidate(leader, grid_point(leader, at)->chosen)->text);
}

/* A library swaps algorithms below a count that grows with the ranks, so a rule is most at risk
 * where it starts. */
static gboolean starts_are_eligible(const TimingGrid *leader, const TimingGrid *follower)
{
    int element_bytes = leader->search->space.element_bytes;
    for (int at = 1; at < (int)leader->points->len; at++) {
        int chosen = grid_point(leader, at)->chosen;
        if (chosen == grid_point(leader, at - 1)->chosen)
            continue;
        int named = grid_find(follower, grid_candidate(leader, chosen)->text);
        if (named < 0 ||
            !grid_is_eligible(follower, named, refine_threshold(leader, at) / element_bytes))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_confirmed(const Point *point, int candidate)
{
    const TuneTrial *trial = point->cells[candidate].trial;
    return trial && trial->confirmed;
}

/* Whether the rules of `leader` tie with the best, or are expected to, at all points of `follower`.
 * If so, queues what would make sure. */
static gboolean serves(const TimingGrid *leader, const TimingGrid *follower)
{
    if (!starts_are_eligible(leader, follower))
        return FALSE;
    for (int at = 0; at < (int)follower->points->len; at++) {
        const Point *point = grid_point(follower, at);
        int named = prescribed(leader, follower, point);
        if (named < 0 || (named != point->chosen &&
                          !grid_ties(follower, point, named, follower->search->tolerance)))
            return FALSE;
        /* A user's function was only asked about the sizes that it won. */
        if (named != point->chosen && grid_candidate(follower, named)->kind == CANDIDATE_LOADED)
            return FALSE;
    }
    for (int at = 0; at < (int)follower->points->len; at++) {
        const Point *point = grid_point(follower, at);
        TuneTrial *trial = point->cells[prescribed(leader, follower, point)].trial;
        if (trial)
            evaluator_advance(follower->search->evaluator, trial);
    }
    return TRUE;
}

static gboolean all_confirmed(const TimingGrid *grid)
{
    for (int at = 0; at < (int)grid->points->len; at++) {
        if (!is_confirmed(grid_point(grid, at), grid_point(grid, at)->chosen))
            return FALSE;
    }
    return TRUE;
}

/* A row's evidence speaks for all its ranks, so confirmed and unconfirmed spans stay apart. */
static gboolean may_join(const TimingGrid *left, const TimingGrid *right)
{
    return !is_power_of_two(left->span.max) && !is_power_of_two(right->span.min) &&
           all_confirmed(left) == all_confirmed(right) &&
           span_holds_sample(&left->span) == span_holds_sample(&right->span);
}

static gboolean serves_all(const TimingGrid *leader, const GPtrArray *grids, guint first,
                           guint last, gboolean *verdict, GError **error)
{
    Evaluator *evaluator = leader->search->evaluator;
    *verdict = TRUE;
    for (guint i = first; i <= last && *verdict; i++) {
        while (grids->pdata[i] != leader && (*verdict = serves(leader, grids->pdata[i])) &&
               evaluator_has_queue(evaluator)) {
            if (!evaluator_run(evaluator, error))
                return FALSE;
        }
    }
    return TRUE;
}

GArray *merge_grids(const GPtrArray *grids, GError **error)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    for (guint i = 0, first = 0; i < grids->len; i++) {
        const TimingGrid *grid = grids->pdata[i];
        gboolean joins = FALSE;
        if (i > 0 && may_join(grids->pdata[i - 1], grid)) {
            Group *open = &g_array_index(groups, Group, groups->len - 1);
            const TimingGrid *leaders[] = {open->grid, grid};
            for (guint j = 0; j < G_N_ELEMENTS(leaders) && !joins; j++) {
                if (!serves_all(leaders[j], grids, first, i, &joins, error))
                    return NULL;
                if (joins)
                    *open = (Group){leaders[j], open->min_ranks, grid->span.max};
            }
        }
        if (!joins) {
            Group group = {grid, grid->span.min, grid->span.max};
            g_array_append_val(groups, group);
            first = i;
        }
    }
    return g_steal_pointer(&groups);
}
